"""Waking a worker. The one message says "look for jobs", so losing or repeating it is harmless."""

import logging
import ssl
from queue import Empty
from typing import Any

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError
from kombu.transport import filesystem

from models_catalog.storage import data_path

MESSAGE = "look_for_jobs"

logger = logging.getLogger(__name__)


class FolderTransport(filesystem.Transport):
    class Channel(filesystem.Channel):
        def _get(self, queue: str, timeout: object = None) -> Any:
            try:
                return super()._get(queue)
            except ValueError as error:
                # kombu can read a message before its sender has written it, and would then stop.
                raise Empty from error


def _broker() -> dict[str, Any]:
    if settings.REDIS_URL:
        options = {"socket_connect_timeout": 2, "socket_timeout": 2}
        # Left to itself, kombu accepts any certificate.
        checked = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
        return {
            "broker_url": settings.REDIS_URL,
            "broker_transport_options": options,
            "broker_use_ssl": settings.REDIS_URL.startswith("rediss:") and checked,
        }
    folder = data_path("broker")
    folder.mkdir(exist_ok=True)
    places = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], str(folder))
    return {
        "broker_url": "filesystem://localhost",
        "broker_transport": f"{__name__}:FolderTransport",
        "broker_transport_options": {**places, "polling_interval": 0.2},
    }


def make_app() -> Celery:
    app = Celery("similarity_lab", fixups=[], set_as_current=False)
    app.conf.update(**_broker(), task_default_queue="similarity-lab", task_ignore_result=True)
    return app


def wake_worker() -> None:
    with make_app() as app:
        send_wake_up(app)


def send_wake_up(app: Celery) -> None:
    try:
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            app.send_task(MESSAGE, connection=connection, retry=False, ignore_result=True)
    except OperationalError as error:
        logger.warning("The broker cannot be reached. Jobs wait until it is back. %s", error)
