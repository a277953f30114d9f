"""The certificate of a server with TLS: the user's, or one that is made once and kept."""

import datetime
import ipaddress
import os
import socket
import ssl
import tempfile
from collections.abc import Iterable
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from simrig_core.errors import InputError, Place
from simrig_core.files import MEBIBYTE, read_bytes

_LIFETIME = datetime.timedelta(days=820)
"""Apple's devices refuse a certificate of over 825 days."""

_DAY = datetime.timedelta(days=1)


def own_certificate(addresses: Iterable[str]) -> Path:
    """Return the file with this user's key and certificate. A new one names these addresses.

    It is replaced only once it has expired, since each browser must be told to trust a new one.
    """
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    file = Path(state, "simrig", "tls", "server.pem")
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if file.exists() and file.stat().st_mode & 0o077:
            problem = "other users can read this key; delete it, and simrig makes a new one"
            raise InputError(problem, Place(file))
        if not file.exists() or _has_expired(_read(file)):
            # A temporary file is private from its first moment.
            with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as draft:
                draft.write(_self_signed(addresses))
            os.replace(draft.name, file)
    except OSError as error:
        raise InputError(f"cannot keep a certificate: {error.strerror}", Place(file)) from None
    return file


def fingerprint(certificate: Path) -> str:
    """Return the SHA-256 that a browser shows for the certificate in a file."""
    return _read(certificate).fingerprint(hashes.SHA256()).hex()


def server_context(certificate: Path, key: Path) -> ssl.SSLContext:
    """Return what a server needs for TLS. Raises InputError if the files will not do."""

    def refuse_to_ask() -> str:
        raise InputError("the key has a passphrase; give a copy without one", Place(key))

    _read(certificate)
    if b"PRIVATE KEY-----" not in read_bytes(key, MEBIBYTE):
        raise InputError("it holds no private key in PEM form; give one as tls_key", Place(key))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key, refuse_to_ask)
    except ssl.SSLError as error:
        is_mismatch = "MISMATCH" in str(error) or "NO_CERTIFICATE" in str(error)
        problem = f"it is not the key of {certificate}" if is_mismatch else f"TLS refuses: {error}"
        raise InputError(problem, Place(key)) from None
    return context


def _read(file: Path) -> x509.Certificate:
    try:
        return x509.load_pem_x509_certificate(read_bytes(file, MEBIBYTE))
    except ValueError:
        raise InputError("it holds no certificate in PEM form", Place(file)) from None


def _has_expired(certificate: x509.Certificate) -> bool:
    # Ubuntu 24.04 has cryptography 41, with only the attribute that has no time zone.
    end = getattr(certificate, "not_valid_after_utc", None) or certificate.not_valid_after
    return end.replace(tzinfo=datetime.UTC) < datetime.datetime.now(datetime.UTC) + _DAY


def _self_signed(addresses: Iterable[str]) -> bytes:
    key, machine = ec.generate_private_key(ec.SECP256R1()), socket.gethostname().lower()
    hosts = ["localhost", *([machine, f"{machine}.local"] if machine.isascii() else [])]
    names = [
        *map(x509.DNSName, hosts),
        *(x509.IPAddress(ipaddress.ip_address(a)) for a in {"127.0.0.1", "::1", *addresses}),
    ]
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "simrig")])
    start = datetime.datetime.now(datetime.UTC) - _DAY  # A headset's clock may be behind.
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        # So whoever trusts it trusts this server, and no other that its key might vouch for.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    return certificate.public_bytes(pem) + secret
