"""One file for each framework. `lookup` finds every `Framework` that these modules define."""
