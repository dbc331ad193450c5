"""What the OpenAPI schema says of every endpoint: its errors, and who may call it."""

from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiAuthenticationExtension


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "labelling.api.authentication.TokenAuthentication"
    name = "tokenAuth"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Made in the console."}


class AutoSchema(openapi.AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        from labelling.api.errors import ErrorSerializer

        operation = super().get_operation(*args, **kwargs)
        if operation:
            error = self.resolve_serializer(ErrorSerializer(), "response").ref
            content = {"application/json": {"schema": error}}
            operation["responses"]["4XX"] = {"description": "Refused.", "content": content}
        return operation

    def get_tags(self) -> list[str]:
        return ["Experimenters" if self.view.authentication_classes else "Participants"]

    def get_auth(self) -> list[Any]:
        if self.view.authentication_classes:
            return super().get_auth()
        # Participants are not Django users, so their views read the session themselves.
        joining = self.path.endswith("/participants/")
        return [{}] if joining else [{"cookieAuth": []}]
