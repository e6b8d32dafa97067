"""Every setting, each read from the environment as `ADSTEWARD_<NAME>`."""

import os
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, DirectoryPath, Field, FilePath, SecretStr, field_validator, model_validator
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SecretsSettingsSource,
    SettingsConfigDict,
)

from adsteward.home import DEFAULT_HOME

HttpAddress = Annotated[str, Field(pattern=r"^https?://[^\s/]+\S*$")]

EndpointRole = Literal["chat", "fallback", "cheap", "vision", "image", "embedding"]


@dataclass(frozen=True)
class Endpoint:
    """A model on an OpenAI-compatible server."""

    model: str
    base_url: str
    api_key: SecretStr | None = None

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.api_key.get_secret_value()}"} if self.api_key else {}


class ModelPrice(BaseModel, extra="forbid"):
    """For a million tokens."""

    input: Decimal = Field(ge=0, lt=1_000_000, decimal_places=4)
    output: Decimal = Field(ge=0, lt=1_000_000, decimal_places=4)

    def of(self, input_tokens: int, output_tokens: int) -> Decimal:
        return (self.input * input_tokens + self.output * output_tokens) / 1_000_000


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ADSTEWARD_", env_ignore_empty=True, hide_input_in_errors=True)

    home: Path = DEFAULT_HOME
    secrets_dir: DirectoryPath | None = None

    # A store with no URL is embedded, under `home`.
    database_url: str | None = Field(default=None, pattern=r"^(postgres(ql)?(\+\w+)?|sqlite)://")
    redis_url: str | None = Field(default=None, pattern=r"^(rediss?|unix)://")
    kafka_url: str | None = Field(default=None, pattern=r"^(kafka)://")
    clickhouse_url: str | None = Field(default=None, pattern=r"^(https?|clickhouses?|chdb)://")
    qdrant_url: str | None = None
    qdrant_api_key: SecretStr | None = None
    files_url: str | None = Field(default=None, pattern=r"^(file:///.+|s3://[^@?]+)$")
    files_endpoint: HttpAddress | None = None
    files_region: str | None = None
    files_access_key: str | None = None
    files_secret_key: SecretStr | None = None
    storage_gib: float = Field(default=20, gt=0, allow_inf_nan=False)

    kafka_tls: Literal["on", "off"] = "off"
    kafka_ca_file: FilePath | None = None
    kafka_cert_file: FilePath | None = None
    kafka_key_file: FilePath | None = None
    kafka_sasl: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = None
    kafka_username: str | None = None
    kafka_password: SecretStr | None = None
    kafka_partitions: int = Field(default=6, ge=1, le=1_000)
    kafka_replication_factor: int | None = Field(default=None, ge=1, le=100)

    secret_key: SecretStr | None = None
    public_url: HttpAddress | None = None
    callback_url: HttpAddress | None = None
    allowed_private_hosts: Annotated[frozenset[str], NoDecode] = frozenset()
    rate_limits: Literal["on", "off"] = "on"
    metrics_port: int | None = Field(default=None, ge=1, le=65_535)

    # For sign-in codes. Notices go through each workspace's own server.
    smtp_host: str | None = None
    smtp_port: int = Field(default=587, ge=1, le=65_535)
    smtp_security: Literal["starttls", "tls", "none"] = "starttls"
    smtp_username: str | None = None
    smtp_password: SecretStr | None = None
    smtp_sender: str | None = Field(default=None, pattern=r"^[\w.+-]+@[\w.-]+$")
    sign_up: Literal["on", "off"] = "off"

    # A role with no address of its own uses the chat model's, and its key.
    llm_model: str | None = None
    llm_base_url: HttpAddress | None = None
    llm_api_key: SecretStr | None = None
    fallback_model: str | None = None
    fallback_base_url: HttpAddress | None = None
    fallback_api_key: SecretStr | None = None
    cheap_model: str | None = None
    cheap_base_url: HttpAddress | None = None
    cheap_api_key: SecretStr | None = None
    vision_model: str | None = None
    vision_base_url: HttpAddress | None = None
    vision_api_key: SecretStr | None = None
    image_model: str | None = None
    image_base_url: HttpAddress | None = None
    image_api_key: SecretStr | None = None

    # Embeddings are local unless they have an address of their own.
    embedding_model: str | None = None
    embedding_base_url: HttpAddress | None = None
    embedding_api_key: SecretStr | None = None

    llm_timeout_seconds: float = Field(default=60, gt=0)
    llm_send_reasoning: Literal["auto", "on", "off"] = "auto"
    llm_tools: Literal["native", "prompt"] = "native"

    max_rounds: int = Field(default=8, ge=1)
    max_tokens: int = Field(default=300_000, ge=1)
    max_seconds: float = Field(default=300, gt=0, le=1800)
    history_tokens: int = Field(default=8_000, ge=0)
    text_before_tools: Literal["stream", "hold"] = "stream"
    debug_events: Literal["off", "warning", "info", "debug"] = "off"

    font_file: FilePath | None = None
    trace_days: int = Field(default=90, ge=1, le=3_650)
    model_prices: dict[str, ModelPrice] = {}
    model_prices_currency: str = Field(default="USD", pattern=r"^[A-Z]{3}$")

    custom_dir: Path | None = None
    plugins: Annotated[tuple[str, ...], NoDecode] = ()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """A variable that is not set is read from the file of its name in ADSTEWARD_SECRETS_DIR."""
        folder = os.environ.get("ADSTEWARD_SECRETS_DIR", "")
        files = [SecretsSettingsSource(settings_cls, folder)] if folder and Path(folder).is_dir() else []
        return init_settings, env_settings, *files

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @field_validator("public_url", "callback_url")
    @classmethod
    def _without_last_slash(cls, url: str | None) -> str | None:
        return url and url.rstrip("/")

    @field_validator("allowed_private_hosts", "plugins", mode="before")
    @classmethod
    def _comma_separated(cls, items: object) -> object:
        return [item.strip() for item in items.split(",") if item.strip()] if isinstance(items, str) else items

    @field_validator("allowed_private_hosts")
    @classmethod
    def _lower_case(cls, hosts: frozenset[str]) -> frozenset[str]:
        return frozenset(host.lower() for host in hosts)

    @model_validator(mode="after")
    def _models_have_addresses(self) -> Self:
        for role in get_args(EndpointRole):
            self.endpoint(role)
        return self

    @model_validator(mode="after")
    def _mail_is_whole(self) -> Self:
        if bool(self.smtp_host) != bool(self.smtp_sender):
            raise ValueError("set both ADSTEWARD_SMTP_HOST and ADSTEWARD_SMTP_SENDER, or neither")
        if self.smtp_password and self.smtp_security == "none":
            raise ValueError("ADSTEWARD_SMTP_PASSWORD is never sent unencrypted: set ADSTEWARD_SMTP_SECURITY")
        if self.sign_up == "on" and not self.smtp_host:
            raise ValueError("ADSTEWARD_SIGN_UP needs ADSTEWARD_SMTP_HOST, to send codes")
        return self

    @model_validator(mode="after")
    def _file_keys_are_a_pair(self) -> Self:
        if bool(self.files_access_key) != bool(self.files_secret_key):
            raise ValueError("set both ADSTEWARD_FILES_ACCESS_KEY and ADSTEWARD_FILES_SECRET_KEY, or neither")
        return self

    @model_validator(mode="after")
    def _kafka_security_is_whole(self) -> Self:
        if len({bool(self.kafka_sasl), bool(self.kafka_username), bool(self.kafka_password)}) > 1:
            raise ValueError("set ADSTEWARD_KAFKA_SASL, ADSTEWARD_KAFKA_USERNAME and ADSTEWARD_KAFKA_PASSWORD, or none")
        if bool(self.kafka_cert_file) != bool(self.kafka_key_file):
            raise ValueError("set both ADSTEWARD_KAFKA_CERT_FILE and ADSTEWARD_KAFKA_KEY_FILE, or neither")
        if (self.kafka_ca_file or self.kafka_cert_file) and self.kafka_tls == "off":
            raise ValueError("Kafka's certificates are used only with ADSTEWARD_KAFKA_TLS=on")
        return self

    @property
    def customizations(self) -> Path:
        """The operator's own `prompts/`, `skills/`, `verticals/` and `mcp.json`."""
        return (self.custom_dir or self.home / "custom").expanduser()

    def endpoint(self, role: EndpointRole) -> Endpoint | None:
        prefix = "llm" if role == "chat" else role
        model, url, key = (getattr(self, f"{prefix}_{part}") for part in ("model", "base_url", "api_key"))
        if role == "embedding" and not url:
            return None
        if model and not url:
            url, key = self.llm_base_url, key or self.llm_api_key
        if bool(model) != bool(url):
            raise ValueError(
                "set both ADSTEWARD_{0}_BASE_URL and ADSTEWARD_{0}_MODEL, or neither".format(prefix.upper())
            )
        return Endpoint(model, url.rstrip("/"), key) if model else None
