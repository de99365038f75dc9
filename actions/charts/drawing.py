"""Finds the module that draws an attachment."""

from importlib import import_module

from actions.reply import Attachment


def content_of(attachment: Attachment) -> bytes:
    content: bytes = import_module(f"actions.charts.{attachment['kind']}").draw(**attachment["data"])
    return content
