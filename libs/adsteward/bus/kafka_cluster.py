"""How every Kafka client connects, and how topics are made."""

import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, closing
from typing import Any

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.conn import collect_hosts, create_conn
from aiokafka.errors import (
    InvalidReplicationFactorError,
    KafkaConnectionError,
    KafkaError,
    SaslAuthenticationFailed,
    TopicAlreadyExistsError,
    TopicAuthorizationFailedError,
    UnsupportedSaslMechanismError,
    for_code,
)
from aiokafka.protocol.metadata import MetadataRequest
from faststream.kafka.security import parse_security
from faststream.security import BaseSecurity, SASLPlaintext, SASLScram256, SASLScram512

from adsteward.errors import Invalid, Unavailable
from adsteward.settings import Settings

DIAGNOSIS_MS = 2_000

_MECHANISMS = {"PLAIN": SASLPlaintext, "SCRAM-SHA-256": SASLScram256, "SCRAM-SHA-512": SASLScram512}

_MISTAKES: dict[type[Exception], tuple[str, str]] = {
    SaslAuthenticationFailed: (
        "Kafka refused the user name or the password. Check ADSTEWARD_KAFKA_USERNAME and ADSTEWARD_KAFKA_PASSWORD.",
        "Kafka 拒绝了用户名或密码。请检查 ADSTEWARD_KAFKA_USERNAME 和 ADSTEWARD_KAFKA_PASSWORD。",
    ),
    UnsupportedSaslMechanismError: (
        "Kafka does not offer the mechanism in ADSTEWARD_KAFKA_SASL.",
        "Kafka 不支持 ADSTEWARD_KAFKA_SASL 指定的认证机制。",
    ),
    ssl.SSLCertVerificationError: (
        "Kafka's certificate is not trusted, or is for another host. Check ADSTEWARD_KAFKA_CA_FILE.",
        "Kafka 的证书不受信任，或与主机名不符。请检查 ADSTEWARD_KAFKA_CA_FILE。",
    ),
    InvalidReplicationFactorError: (
        "Kafka has too few brokers for the topics' replicas. Check ADSTEWARD_KAFKA_REPLICATION_FACTOR.",
        "Kafka 的节点数少于主题的副本数。请检查 ADSTEWARD_KAFKA_REPLICATION_FACTOR。",
    ),
    TopicAuthorizationFailedError: (
        "Kafka does not let this user use or create the topics that begin with `adsteward.`.",
        "Kafka 不允许该用户使用或创建以 `adsteward.` 开头的主题。",
    ),
}
_HUNG_UP = (
    "Kafka closed the connection. Check ADSTEWARD_KAFKA_TLS, ADSTEWARD_KAFKA_SASL and ADSTEWARD_KAFKA_CERT_FILE.",
    "Kafka 断开了连接。请检查 ADSTEWARD_KAFKA_TLS、ADSTEWARD_KAFKA_SASL 和 ADSTEWARD_KAFKA_CERT_FILE。",
)


class KafkaCluster:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.servers = servers_of(settings.kafka_url or "")
        self.security = _security(settings)
        """For FastStream."""
        self.options: dict[str, Any] = {"bootstrap_servers": self.servers, **parse_security(self.security)}
        """For any of aiokafka's clients."""

    @asynccontextmanager
    async def admin(self) -> AsyncIterator[AIOKafkaAdminClient]:
        """Kafka's errors become `Unavailable`, which names the setting to check if one is to blame."""
        admin = AIOKafkaAdminClient(**self.options)
        try:
            try:
                await admin.start()
            except KafkaConnectionError as error:
                raise await self._why_unreachable() from error
            yield admin
        except KafkaError as error:
            raise kafka_unavailable(error) from error
        finally:
            await admin.close()

    async def create_topics(self, configs: Mapping[str, dict[str, str]]) -> None:
        """Those that exist stay as they are, and take no right to create topics."""
        async with self.admin() as admin:
            missing = configs.keys() - set(await admin.list_topics())
            wanted = [NewTopic(name, self._settings.kafka_partitions, 1, None, configs[name]) for name in missing]
            if not wanted:
                return
            for topic in wanted:  # -1 is the cluster's default, which the constructor refuses
                topic.replication_factor = self._settings.kafka_replication_factor or -1
            for name, code, *_ in (await admin.create_topics(wanted)).topic_errors:
                if code not in (0, TopicAlreadyExistsError.errno):
                    raise for_code(code)(name)

    async def _why_unreachable(self) -> Unavailable:
        """aiokafka only logs why it could not connect, so this connects once more to see."""
        host, port, _ = collect_hosts(self.servers)[0]
        try:
            connection = await create_conn(host, port, request_timeout_ms=DIAGNOSIS_MS, **parse_security(self.security))
            with closing(connection):
                await connection.send(MetadataRequest([]))  # a listener that wants SASL hangs up only now
        except tuple(_MISTAKES) as mistake:
            return kafka_unavailable(mistake)
        except (KafkaError, ssl.SSLError, ConnectionResetError):
            return Unavailable(*_HUNG_UP)
        except OSError:
            pass
        return kafka_unavailable()


def servers_of(url: str) -> list[str]:
    return url.removeprefix("kafka://").split(",")


def kafka_unavailable(cause: Exception | None = None) -> Unavailable:
    known = (words for kind, words in _MISTAKES.items() if isinstance(cause, kind))
    return Unavailable(*next(known, ("Kafka is not available.", "Kafka 暂时不可用。")))


def _security(settings: Settings) -> BaseSecurity:
    tls = _tls(settings) if settings.kafka_tls == "on" else None
    if settings.kafka_sasl and settings.kafka_username and settings.kafka_password:
        mechanism: Any = _MECHANISMS[settings.kafka_sasl]
        security: BaseSecurity = mechanism(settings.kafka_username, settings.kafka_password.get_secret_value(), tls)
        return security
    return BaseSecurity(tls)


def _tls(settings: Settings) -> ssl.SSLContext:
    names = "ADSTEWARD_KAFKA_CA_FILE"
    try:
        context = ssl.create_default_context(cafile=settings.kafka_ca_file)
        if settings.kafka_cert_file:
            names = "ADSTEWARD_KAFKA_CERT_FILE, ADSTEWARD_KAFKA_KEY_FILE"
            # With no password at all, OpenSSL would wait for one from the terminal.
            context.load_cert_chain(settings.kafka_cert_file, settings.kafka_key_file, password="")
    except OSError as error:
        raise Invalid(
            f"{names}: give readable, unencrypted PEM files ({error.strerror}).",
            f"{names}：请提供可读取且未加密的 PEM 文件（{error.strerror}）。",
        ) from None
    return context
