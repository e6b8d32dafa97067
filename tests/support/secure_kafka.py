"""A second listener for the native Kafka broker, which wants TLS, a client certificate and SASL."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

USER, PASSWORD = "adsteward", "a-test-password"
SCRAM_USERS = [f"--add-scram=SCRAM-SHA-{bits}=[name={USER},password={PASSWORD}]" for bits in (256, 512)]
"""For the storage tool."""


def secure_listener(listeners, port, folder):
    """The broker's settings. Its certificates, and the client's, are in `folder`."""
    for name in ("broker", "client"):
        write_certificate(folder, name)
    Path(folder, "both.pem").write_text("".join(Path(folder, f"broker.{kind}").read_text() for kind in ("key", "crt")))
    own, modules = "listener.name.sasl_ssl", "org.apache.kafka.common.security"
    return {
        "listeners": f"{listeners},SASL_SSL://127.0.0.1:{port}",
        "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": f"{folder}/both.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": f"{folder}/client.crt",
        "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
        f"{own}.ssl.client.auth": "required",
        f"{own}.plain.sasl.jaas.config": f'{modules}.plain.PlainLoginModule required user_{USER}="{PASSWORD}";',
        f"{own}.scram-sha-256.sasl.jaas.config": f"{modules}.scram.ScramLoginModule required;",
        f"{own}.scram-sha-512.sasl.jaas.config": f"{modules}.scram.ScramLoginModule required;",
    }


def write_certificate(folder, name):
    """`name.crt`, signed by `name.key`, for 127.0.0.1."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name.from_rfc4514_string(f"CN={name}")
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    Path(folder, f"{name}.crt").write_bytes(certificate.public_bytes(Encoding.PEM))
    Path(folder, f"{name}.key").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
