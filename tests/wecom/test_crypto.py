import pytest
from defusedxml.ElementTree import fromstring
from hypothesis import given
from hypothesis import strategies as st
from wechatpy.enterprise.crypto import WeChatCrypto

from bot.channels.wecom.crypto import Crypto
from tests.wecom.api_standin import AES_KEY, CORP_ID, CRYPTO, TOKEN
from tests.wecom.vectors import ECHO, MESSAGE

WECHATPY = WeChatCrypto(TOKEN, AES_KEY, CORP_ID)
texts = st.text(st.characters(categories=["L", "N", "So"]), min_size=1, max_size=80)


@pytest.mark.parametrize("vector", [ECHO, MESSAGE])
def test_official_vectors(vector):
    assert CRYPTO.sign(vector.timestamp, vector.nonce, vector.ciphertext) == vector.signature
    assert CRYPTO.decrypt(vector.ciphertext) == vector.message
    assert CRYPTO.encrypt(vector.message, vector.random) == vector.ciphertext


@given(texts)
def test_wechatpy_reads_what_we_encrypt(text):
    ciphertext = CRYPTO.encrypt(text.encode())
    signature = CRYPTO.sign("1", "2", ciphertext)
    assert WECHATPY.decrypt_message({"Encrypt": ciphertext}, signature, "1", "2") == text


@given(texts)
def test_we_read_what_wechatpy_encrypts(text):
    sealed = fromstring(WECHATPY.encrypt_message(text, "2", "1"))
    assert CRYPTO.is_signed(sealed.findtext("MsgSignature"), "1", "2", sealed.findtext("Encrypt"))
    assert CRYPTO.decrypt(sealed.findtext("Encrypt")) == text.encode()


@pytest.mark.parametrize(
    "ciphertext",
    ["", "轴", "AAAA", "A" * 64, pytest.param(Crypto(TOKEN, AES_KEY, "other").encrypt(b"hi"), id="another company's")],
)
def test_anything_else_is_an_error(ciphertext):
    with pytest.raises(ValueError):
        CRYPTO.decrypt(ciphertext)
