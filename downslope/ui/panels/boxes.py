"""A box for several lines of text, as the formula, a rule and a table have."""

from markupsafe import Markup

from downslope.render.player.markup import Child, button, tag


def text_field(
    name: str, label: str, text: str, does: str, tip: str, action: str, *below: Child, rows: int = 3
) -> Markup:
    box = tag(
        "textarea",
        "\n" + text,  # HTML drops one line break here
        name=name,
        rows=rows,
        data_edit=does,
        aria_label=label,
        placeholder=tip,
        title=tip,
        spellcheck="false",
    )
    # Leaving the box sends it, so the button has nothing more to do.
    field = [tag("label", label, box), button(action, None), below]
    return tag("div", field, class_="ds-field", data_key=name)
