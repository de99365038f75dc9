"""The images' health check: exits with 0 if the address answers."""

import sys
from urllib.request import ProxyHandler, build_opener

try:
    # Docker hands the machine's proxy settings to every container.
    build_opener(ProxyHandler({})).open(sys.argv[1], timeout=8).close()
except OSError as error:
    sys.exit(str(error))
