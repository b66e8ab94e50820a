"""Tables that users bring, and the items that a study makes of them."""
