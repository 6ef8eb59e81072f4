"""No card or form of the demos has an id, a field's name or JSON, or warns without cause."""

import re

import pytest

from holotable.server.plugins import load_plugin
from holotable.server.scripts.runner import ScriptRun
from tests.browsers import expect

FOR_PROGRAMS = r"""
    \w+_\w+ | ` | [{[]" | \w="? | Choose\ from | \b(?:Fp|Cp|Dsp|Rp|Npc|Gm)\b
    | \b(?:undefined|null|NaN|True|False)\b | \[object | ^(?:true|false)$
"""

# Each button is pressed from within the page, since there are hundreds. A menu's items are too.
SWEEP = """async (buttons, seen) => {
    const page = document.querySelector("holotable-table");
    const top = () => [...page.shadowRoot.querySelectorAll("dialog[open]")].at(-1);
    const answered = async () => {
        for (const _ of [1, 2]) await page.table.query({ type: "online" });
    };
    const forms = [];
    async function open(button) {
        const title = (button.querySelector("strong") ?? button).textContent;
        const name = button.dataset.key ?? button.ariaLabel ?? title;
        if (seen.includes(name)) return;
        seen.push(name);
        button.click();
        await answered();
        const dialog = top();
        if (!dialog) throw new Error(`${name} opened nothing`);
        const leaves = [...dialog.querySelectorAll("*")].flatMap((each) => [
            each.placeholder, each.ariaLabel, each.matches("input[list], datalist *") && each.value,
            ...[...each.childNodes].map((node) => node.nodeType === Node.TEXT_NODE && node.data),
        ]);
        const warnings = [...dialog.querySelectorAll(".refusal, [role=alert], .forecast .hint")];
        const barred = button.closest(".barred li")?.querySelector(".note").textContent;
        const unexpected = warnings.map((each) => each.textContent).filter((w) => w !== barred);
        forms.push([name, leaves.filter(Boolean), unexpected]);
        const items = dialog.querySelector("form") ? [] : dialog.querySelectorAll(".tile");
        dialog.close();
        for (const item of items) await open(item);
    }
    for (const button of buttons) await open(button);
    return forms;
}"""


def unreadable(repository):
    """What only a program should see. An id of one word, such as kira, is no such thing."""
    game = repository.table.game
    rules = repository.plugin.view(game, repository.table.record.seats["gm"]).rules
    ids = [*game.characters, *game.scenes, *(each.id for each in rules.powers())]
    spelt = [rf"\b{re.escape(each)}\b" for each in ids if "-" in each]
    return re.compile("|".join([FOR_PROGRAMS, *spelt]), re.VERBOSE)


@pytest.mark.parametrize("game", ["d6", "age", "d100"])
async def test_every_card_and_form_is_in_plain_words(demo_seat, game):
    repository = ScriptRun(load_plugin(game).ruleset.demo).repository
    gm, forms = await demo_seat(repository.table.game.name, "GM"), []

    async def sweep(buttons):
        forms.extend(await buttons.evaluate_all(SWEEP, [name for name, *_ in forms]))

    await sweep(gm.page.get_by_role("button", name=re.compile("^(Run the table|Undo entry)")))
    await sweep(gm.party.get_by_role("button", name=re.compile("^(Ask|Add char|Several|Pass)")))
    shown = []
    for character in repository.table.game.characters.values():
        await gm.select(character.name)
        await expect(gm.page.locator("holotable-actions section").first).to_be_visible()
        await sweep(gm.page.locator("holotable-actions section button"))
        await sweep(gm.sheet.get_by_role("button", name=re.compile("^(Adjust|Edit|More for)")))
        shown += await gm.page.locator(
            "holotable-sheet .body, holotable-actions .body"
        ).all_inner_texts()
    shown += await gm.cards.all_inner_texts()
    shown += [text for _, texts, _ in forms for text in texts]

    pattern = unreadable(repository)
    assert len(forms) > 30
    assert {line for text in shown for line in text.splitlines() if pattern.search(line)} == set()
    assert {name: warnings for name, _, warnings in forms if warnings} == {}
