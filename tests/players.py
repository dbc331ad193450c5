"""A participant who plays through the API, with cookies and CSRF checked as in a browser."""

from django.test import Client


class Player:
    def __init__(self, study):
        self.study, self.client = study, Client(enforce_csrf_checks=True)
        self.client.get(study.get_absolute_url())

    def call(self, method, path, body=None, **headers):
        headers["X-CSRFToken"] = self.client.cookies["csrftoken"].value
        send = getattr(self.client, method)
        return send(f"/api/{path}", body, content_type="application/json", headers=headers)

    def page(self, path="", **options):
        return self.client.get(self.study.get_absolute_url() + path, **options)

    def submit(self, path, **fields):
        fields["csrfmiddlewaretoken"] = self.client.cookies["csrftoken"].value
        return self.client.post(self.study.get_absolute_url() + path, fields)

    def join(self, **body):
        path = f"studies/{self.study.slug}/participants/"
        response = self.call("post", path, {"consent": True, **body})
        self.account = response.json()
        return response

    def movies(self, **query):
        return self.client.get(f"/api/studies/{self.study.slug}/movies/", query).json()["results"]

    def start(self, movie, **body):
        return self.call("post", f"studies/{self.study.slug}/tasks/", {"movie": movie, **body})

    def answer(self, card, answer, **body):
        return self.call("put", f"cards/{card['id']}/", {"answer": answer, **body})

    def finish(self, task):
        return self.call("post", f"tasks/{task['id']}/finish/")

    def play(self, movie, answer="similar", cards=None):
        """Start a task, give its first `cards` (or all) the same answer, and lock it."""
        task = self.start(movie).json()
        for card in deck_of(task)[:cards]:
            assert self.answer(card, answer).status_code == 200
        assert self.finish(task).status_code == 200
        return task


def joined(study, **body):
    player = Player(study)
    assert player.join(**body).status_code == 201
    return player


def deck_of(task):
    return task["cards"] + task["upcoming"]


def change(study, **settings):
    type(study).objects.filter(id=study.id).update(**settings)
    study.refresh_from_db()
