"""A pool's worker outlives a parent that is killed, unless it watches for that."""

import multiprocessing
import os
import threading


def end_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
