from graphlib import TopologicalSorter

import grimp


def test_the_modules_of_the_command_form_no_cycle():
    graph = grimp.build_graph("leaklint", cache_dir=None)
    modules = {"leaklint.cli", *graph.find_descendants("leaklint.cli")}
    imports = {each: graph.find_modules_directly_imported_by(each) & modules for each in modules}
    assert set(TopologicalSorter(imports).static_order()) == modules
