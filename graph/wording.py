"""Small operations on annotated text that building and ranking share."""

from collections.abc import Iterable

from nlu_models.analyser import Analyser
from nlu_models.annotation import Annotation, Span

# As the analyser gives words: English ones are stemmed.
FILLER = frozenset(
    """
    a an the and or but so if then than that this these those there here it its i we you he she they me my our your
    is are was were be been am has have had do doe did of in on at to for from with by as into onto per w s t
    veri too also just still again some ani all both each when while after befor dure what whi how which
    can could would should will may might pleas pls help hi hello thank idea get got keep seem
    的 地 得 了 着 过 是 在 有 和 与 及 或 且 并 也 都 就 又 还 再 很 太 挺 较 比较 有点 非常 特别 严重 轻微 明显
    我 我们 你 他 它 这 那 这个 那个 这台 那台 一台 一个 一下 吗 呢 吧 啊 呀 嘛 请 请问 你好 师傅 谢谢 什么 啥 怎么 咋
    为什么 怎么办 怎么回事 回事 原因 问题 情况 出现 发现 存在 导致 造成 引起
    时 后 时候 已 已经 被 把 将 对 老是 总是 一直
    """.split()  # noqa: SIM905
)


def content_words(words: Iterable[str]) -> list[str]:
    return [word for word in words if word not in FILLER]


def head_noun(concept: str, analyser: Analyser) -> str:
    """A relief valve may be called "the valve", but nobody calls a rivet "the fastener"."""
    return next((kind for kind in reversed(analyser.kinds(concept)) if concept.endswith(kind)), concept)


def without(said: Annotation, spans: Iterable[Span], filler: str = " ") -> str:
    pieces, done = [], 0
    for span in sorted(spans, key=lambda span: span.start):
        pieces.append(said.text[done : span.start])
        done = max(done, span.end)
    return filler.join([*pieces, said.text[done:]])
