from graphlib import TopologicalSorter

import grimp
import pytest


@pytest.mark.parametrize("package", ["checking", "cli", "index", "source"])
def test_the_modules_of_a_package_form_no_cycle(package):
    graph = grimp.build_graph("leaklint", cache_dir=None)
    modules = {f"leaklint.{package}", *graph.find_descendants(f"leaklint.{package}")}
    imports = {each: graph.find_modules_directly_imported_by(each) & modules for each in modules}
    assert set(TopologicalSorter(imports).static_order()) == modules
