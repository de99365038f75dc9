"""Which spellings name the same asset or channel."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

from nlu_models.normalise import fold

# A separator stays between two digits (T1-1 is not T11), and at the end, where "-" may be a polarity.
_SEPARATOR_PATTERN = re.compile(r"(?<!\d)[\s_.:/#()\[\]-]+(?=\w)|[\s_.:/#()\[\]-]+(?=[^\W\d_])|[\s_#)\]]+$")
_LEADING_ZEROS_PATTERN = re.compile(r"(?<![\d.])0+(?=\d)")
_ASSET_ID_PATTERN = re.compile(r"[^\W\d]+-\d+[A-Za-z]?|\d+[#号][^\W\d]+")
_UNIT = (
    r"°\s?[cf]|℃|℉|deg\s?[cf]|摄氏度|度|m?bar[ag]?|[hkm]?pa|psi[ag]?|[km]?[avw]|[ck]|amps?|k?hz|rpm|r/min|%|n\W?m"
    r"|[mμu]?m(/s[2²]?)?|g|db|(l|m[3³])/(s|min|h)"
)
_UNIT_SUFFIX_PATTERN = re.compile(
    rf"\s*(?:[(\[]\s*(?:{_UNIT})\s*[)\]]|[,/]\s*(?:{_UNIT})|_?(?:°\s?[cf]|℃|℉|deg_?[cf])|[._]pv)$"
)


@lru_cache(maxsize=32_768)
def normalise_name(name: str) -> str:
    """Return a key that ignores case, width, Chinese script, separators and leading zeros."""
    key = _SEPARATOR_PATTERN.sub("", _LEADING_ZEROS_PATTERN.sub("", fold(name)))
    return re.sub(r"[\s_.:/#()\[\]-]+(?=\d)", "-", key) or name


def strip_unit(name: str) -> str:
    """Return "Bearing Temp" for "Bearing Temp (°C)", and "TT-101" for its process value "TT-101.PV"."""
    suffix = _UNIT_SUFFIX_PATTERN.search(fold(name))
    return name[: suffix.start()] if suffix and suffix.start() else name


def build_channel_keys(names: Iterable[str]) -> dict[str, str]:
    """Map one asset's channel names to keys that are equal for spellings of one channel.

    A unit suffix is ignored unless it tells channels apart, as in "Current (A)" and "Current (B)".
    """
    variants: dict[str, set[str]] = defaultdict(set)
    keys = {name: normalise_name(name) for name in names}
    for name, key in keys.items():
        if (stem := re.sub(r"\s*[(（\[].*", "", strip_unit(name))) != name:
            variants[normalise_name(stem)].add(key)
    stems = {name: normalise_name(strip_unit(name)) for name in keys}
    return {name: stems[name] if len(variants[stems[name]]) == 1 else key for name, key in keys.items()}


def split_tag(tag: str, is_logged: Callable[[str], bool]) -> tuple[str, str] | None:
    """Return the asset and the channel in a historian's tag, such as Utilities/AC-02/DischargeTemp or P-03.VIB.PV.

    The asset is a segment that `is_logged` accepts, or else one that looks like an id and is not set off by "_" alone.
    """
    path = re.sub(r"(?i)\.(pv|value)$", "", tag)
    segments = list(re.finditer(r"([^/\\.:_ \]]+)([/\\.:_ ])(?=.*[^\W\d_].|.*[^\x00-\x7f])", path))
    logged = [each for each in segments if is_logged(each[1])]
    id_like = [each for each in segments if each[2] in "/\\." and _ASSET_ID_PATTERN.fullmatch(each[1])]
    return next(((each[1], path[each.end() :]) for each in reversed(logged or id_like)), None)
