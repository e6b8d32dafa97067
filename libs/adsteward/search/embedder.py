"""The embedding model, which loads in the background when first needed. Until it has, search goes by words alone."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, Protocol

from adsteward.ids import digest
from adsteward.models.roles import Models
from adsteward.search.remote_model import RemoteModel
from adsteward.search.store import Vector
from adsteward.settings import Settings
from adsteward.telemetry import genai

log = logging.getLogger(__name__)

EmbeddingState = Literal["ready", "loading", "off", "failed"]

DEFAULT_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"
PATIENCE_SECONDS = 10
RETRY_SECONDS = 60

# Every model has its own idea of a low similarity. A query's similarity to these shows what unrelated text scores.
_UNRELATED = (
    "The glacier has retreated since the last survey.",
    "She tuned the cello before the rehearsal.",
    "Boil the lentils until they are soft.",
    "The referee stopped the match because of fog.",
    "I left my umbrella on the train.",
    "A leap second was added to the atomic clock.",
    "Our neighbour is repainting his fence.",
    "The treaty ended a long war between the two kingdoms.",
    "这座桥建于明朝，至今仍在使用。",
    "候鸟每年秋天飞往南方。",
    "他把钥匙忘在了抽屉里。",
    "三角形的内角和等于两个直角。",
)


class Model(Protocol):
    async def embed(self, texts: Sequence[str], *, are_queries: bool) -> Vector: ...


@dataclass(frozen=True)
class Meaning:
    """Of a query."""

    vector: Vector
    unrelated: Vector
    """Its similarities to texts that have nothing to do with it."""


class Embedder:
    def __init__(self, settings: Settings, models: Models) -> None:
        self._endpoint = settings.endpoint("embedding")
        self._models = models
        self.name = settings.embedding_model or DEFAULT_MODEL
        self.key = digest(self.name)[:12]
        """Tells this model's vectors from another's."""
        self.state: EmbeddingState = "off" if self.name == "off" else "loading"
        self.reason = "ADSTEWARD_EMBEDDING_MODEL=off" if self.state == "off" else None
        self._loaded: tuple[Model, Vector] | None = None
        self._loading: asyncio.Task[None] | None = None
        self._patient_until = self._retry_at = 0.0

    def start(self) -> bool:
        """Begin loading, if that is due. Tells whether the model is ready."""
        if self.state == "loading" and not self._loading:
            self._patient_until = time.monotonic() + PATIENCE_SECONDS
            self._loading = asyncio.create_task(self._load())
        elif self.state == "failed" and time.monotonic() > self._retry_at and self._loading and self._loading.done():
            self._loading = asyncio.create_task(self._load())
        return self.state == "ready"

    async def wait_briefly(self) -> None:
        """Long enough for a model on disk. A slow download holds up only the requests of its first seconds."""
        self.start()
        if self._loading and self.state == "loading":
            await asyncio.wait([self._loading], timeout=max(0, self._patient_until - time.monotonic()))

    async def passages(self, texts: Sequence[str]) -> Vector | None:
        """None unless the model is ready and works."""
        return await self._embed(texts, are_queries=False)

    async def query(self, text: str) -> Meaning | None:
        vectors = await self._embed([text], are_queries=True)
        return Meaning(vectors[0], self._loaded[1] @ vectors[0]) if vectors is not None and self._loaded else None

    async def close(self) -> None:
        if self._loading:
            self._loading.cancel()
            with suppress(asyncio.CancelledError):
                await self._loading

    async def _embed(self, texts: Sequence[str], *, are_queries: bool) -> Vector | None:
        if self.start() and self._loaded:
            try:
                with genai.model_call("embeddings", self.name, self._endpoint):
                    return await self._loaded[0].embed(texts, are_queries=are_queries)
            except Exception as error:
                self._fail(error)
        return None

    async def _load(self) -> None:
        try:
            model = self._loaded[0] if self._loaded else await self._open()
            self._loaded = model, await model.embed(_UNRELATED, are_queries=False)
            self.state, self.reason = "ready", None
        except Exception as error:
            self._fail(error)

    async def _open(self) -> Model:
        if self._endpoint:
            return RemoteModel(self._models.session, self._endpoint)
        from adsteward.search import local_model

        return await local_model.load(self.name)

    def _fail(self, error: Exception) -> None:
        reason = (str(error).strip() or type(error).__name__).splitlines()[0][:300]
        if reason != self.reason:
            log.warning("Search goes by words alone, since the embedding model %s failed: %s", self.name, reason)
        self.state, self.reason, self._retry_at = "failed", reason, time.monotonic() + RETRY_SECONDS
