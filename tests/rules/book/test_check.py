import pytest

from tests.books import faults_of, sound

END = "\n:: End [victory]"


@pytest.mark.parametrize(
    ("story", "line", "cause"),
    [
        ("[[End]]\n[[Nowhere]]", 3, "no passage “Nowhere”; correct the link"),
        ("[[Cellr]]\n:: Cellar\n[[End]]", 2, "link to “Cellar” if you meant that"),
        ("[Hit @ 4] [[End]] else [[Lost]]", 2, "no passage “Lost”"),
        ("[[End]]\n:: Start\n[[End]]", 3, "already a passage “Start”, on line 1"),
        ("[[End]]\n:: B\n[[End]]\n:: A\n[[B]]", 5, "reach the passage “A”, nor the 1 after it"),
        ("[[End]]\n:: A\n[[A]] [[End]]", 3, "reach the passage “A”;"),
        ("[[End]] [[A]]\n:: A [victroy]", 3, "“A” is a dead end"),
        ("[[A]]\n:: A [death]\n[[End]]", 4, "is an ending, so this choice never shows"),
        ("[[End]] [[A]]\n:: A [death victory]", 3, "tagged victory and death"),
        ("[[End]] [[A]]\n:: A [death] Ouch", 3, "cannot read “Ouch” in this header"),
        ("[[End]] [[A]]\n:: A\n[[B]]\n:: B\n[[C]]\n:: C\n[[B]]", 5, "“B” and “C” has no way out"),
        ("[[Start]]\n[Item MDI] [[End]]", 1, "way out of the loop through “Start” is gated"),
        ("[Item MDI] [[End]]\n[XP 2+] [[End]]", 1, "Every way on from “Start” is gated"),
        ("[No Item MDI] [[End]]", 1, "Every way on from “Start” is gated"),
        ("[Must] [[A->End]]\n[[End]]", 3, "a [Must] in “Start” is always open"),
        ("[Wit @ 9] [[End]] else [[End]]", 2, "[Wit @ 9] is impossible"),
        ("[Wit @ 0] [[End]] else [[End]]", 2, "[Wit @ 0] is impossible"),
        ("[Hit @ 7] [[End]] else [[End]]", 2, "[Hit @ 7] is impossible"),
        ("[Gain Item WPN]\n[Hit @ 8] [[End]] else [[End]]", 3, "[Hit @ 8] is impossible"),
        ("[Dex @ 20] [[End]] else [[End]]", 2, "[Dex @ 20] is impossible"),
        ("[[End]]\n[Item KEY] [[End]]", 3, "never given; add [Gain Item KEY]"),
        ("[[End]]\n[No Tag OATH] [[End]]", 3, "never given"),
        ("[Lose Item KEY]\n[[End]]", 2, "never given"),
        ("[Gain Tag KEY]\n[[End]]\n[Item KEY] [[End]]", 4, "write “Tag KEY”"),
        ("[Gain 1 KARMA]\n[[End]]\n[KARMA 2+] [[End]]", 4, "more than 1 KARMA"),
        ("[[End]]\n[Item KEY] [[A]]\n:: A\n[Gain Item KEY]\n[[End]]", 3, "can never open"),
        ("[[A]]\n:: A [checkpoint]\n[[End]] [[Start]]", 3, "only link of the checkpoint"),
        ("[[A]]\n:: A [checkpiont]\n[[End]]", 3, "write “checkpoint”"),
        ("[[End]]\n:: StoryData\n{start: 1}", 3, "cannot read StoryData"),
        ("[Gain Itme KEY]\n[[End]]\n[Item KEY] [[End]]", 2, "not a mark that I can read"),
        ("[[A]\n:: A\n[[End]]", 2, "do not pair up"),
    ],
)
def test_one_mistake_is_one_fault(story, line, cause):
    ((found, text),) = faults_of(f":: Start\n{story}{END}")
    assert found == line
    assert cause in text
    assert "; " in text, "a fault gives the next step"


@pytest.mark.parametrize(
    "story",
    [
        "[Item mdi] [[A->End]]\n[No Item MDI] [[B->End]]",
        "[Gain Tag WPN]\n[Item WPN] [Hit @ 7] [[End]] else [[Start]]\n[[End]]",
        "[Gain Item Iron Key]\n[Item IRON KEY] [[End]]\n[Tag WCF1] [[End]]\n[[End]]",
        "[Gain 1 WARD] [Gain 1 KARMA]\n[Dex @ 20] [[End]] else [[Start]]\n[KARMA 9+] [[End]]",
        "[Item KEY] [[End]]\n[[A]]\n:: A\n[Gain Item KEY]\n[[Start]] [[End]]",
    ],
)
def test_what_is_possible_is_no_fault(story):
    assert faults_of(f":: Start\n{story}{END}") == []


def test_faults_come_in_order_of_line():
    found = faults_of(f":: Start\n[[Nowhere]]\n[Wit @ 9] [[End]] else [[A]]\n:: A\n:: A{END}")
    assert [line for line, _ in found] == [2, 3, 4, 5]


def test_a_long_chain_needs_no_recursion():
    chain = "".join(f":: {n}\n[[{n + 1}]] [[Start]]\n" for n in range(3_000))
    assert len(sound(f":: Start\n[[0]]\n{chain}:: 3000 [victory]").passages) == 3_002
