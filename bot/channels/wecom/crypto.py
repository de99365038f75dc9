"""The signature and cipher of the app's callbacks."""

import hashlib
import hmac
import os
from base64 import b64decode, b64encode

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7

_PADDING = PKCS7(256)  # to 32 bytes, though a block of AES is 16


class Crypto:
    def __init__(self, token: str, aes_key: str, corp_id: str) -> None:
        key = b64decode(aes_key + "=")
        self._cipher = Cipher(algorithms.AES(key), modes.CBC(key[:16]))
        self._token, self._corp_id = token, corp_id.encode()

    def sign(self, timestamp: str, nonce: str, ciphertext: str) -> str:
        signed = "".join(sorted([self._token, timestamp, nonce, ciphertext]))
        return hashlib.sha1(signed.encode(errors="replace")).hexdigest()

    def is_signed(self, signature: str, timestamp: str, nonce: str, ciphertext: str) -> bool:
        return hmac.compare_digest(signature.encode(errors="replace"), self.sign(timestamp, nonce, ciphertext).encode())

    def encrypt(self, message: bytes, random: bytes | None = None) -> str:
        framed = (random or os.urandom(16)) + len(message).to_bytes(4) + message + self._corp_id
        padder, encryptor = _PADDING.padder(), self._cipher.encryptor()
        return b64encode(encryptor.update(padder.update(framed) + padder.finalize()) + encryptor.finalize()).decode()

    def decrypt(self, ciphertext: str) -> bytes:
        """Raises ValueError, unless it was made with this key for this organisation."""
        unpadder, decryptor = _PADDING.unpadder(), self._cipher.decryptor()
        framed = unpadder.update(decryptor.update(b64decode(ciphertext)) + decryptor.finalize()) + unpadder.finalize()
        end = 20 + int.from_bytes(framed[16:20])
        if framed[end:] != self._corp_id:
            raise ValueError("It is for another organisation.")
        return framed[20:end]
