"""Scripts and notebooks as people save them, cut into statements that know their place."""
