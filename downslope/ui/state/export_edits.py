"""The edit that asks for a file."""

from downslope.render.layout import options_for
from downslope.ui.state.tab import Edit, Export, Tab


def ask_for_export(tab: Tab, edit: Edit) -> Tab:
    """The form sends all its fields, and also those that it hides for this format."""
    sent = edit.value
    wanted = ["figure", "ending", *options_for(sent["ending"], sent["figure"])]
    fields = {name: sent[name] for name in wanted if sent.get(name)}
    fields["details"] = "details" in fields
    document = tab.document(edit.page).but(export=Export(**fields))
    return tab.with_document(edit.page, document)
