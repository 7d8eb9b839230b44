"""Command lines and configuration files."""

from leaklint.library.api import Does, Framework, rows

ARGPARSE = Framework(
    "argparse configargparse",
    {
        **rows(
            Does.SAME_LIBRARY,
            """ArgParser ArgumentParser add_argument_group add_mutually_exclusive_group add_parser
            add_subparsers""",
        ),
        **rows(Does.DECLARE_OPTION, "add_argument", "*, dest as variable, nargs as count"),
        **rows(Does.SET_DEFAULTS, "set_defaults"),
        **rows(Does.PARSE_OPTIONS, "parse_args"),
        **rows(Does.PARSE_OPTIONS, "parse_known_args", with_rest=True),
        **rows(Does.NAMESPACE, "Namespace"),
    },
)
CLICK = Framework(
    "click rich_click",
    rows(Does.COMMAND_OPTION, "argument option", "*, type as choices, nargs|multiple as count")
    | rows(Does.IDENTITY, "Choice", "choices as data"),
)
TYPER = Framework("typer", rows(Does.OPTION, "Argument Option") | rows(Does.RUN_COMMAND, "run"))
FIRE = Framework("fire", rows(Does.RUN_COMMAND, "Fire", "component as function"))
ABSEIL = Framework("absl", rows(Does.RUN_COMMAND, "run", "main as function"))

JSON = Framework(
    "json",
    rows(Does.LOAD_CONFIGURATION, "load loads", "fp|s as path", suffix=".json")
    | rows(Does.SAVE, "dump", "saved, fp as path"),
)
TOML = Framework(
    "toml tomli tomlkit tomllib",
    rows(Does.LOAD_CONFIGURATION, "load loads parse", "f|fp|s|string as path", suffix=".toml"),
)
YAML = Framework(
    "yaml ruamel",
    rows(
        Does.LOAD_CONFIGURATION,
        "full_load load round_trip_load safe_load unsafe_load",
        "stream as path",
    )
    | rows(Does.SAME_LIBRARY, "YAML")
    | rows(Does.SAVE, "dump safe_dump", "data as saved, stream as path"),
)
DOTTED_DICTS = Framework(
    "addict attrdict box easydict ml_collections munch",
    {
        **rows(
            Does.DICT,
            """AttrDict AttrMap AutoMunch Box ConfigBox ConfigDict Dict EasyDict FrozenConfigDict
            Munch create fromDict munchify unmunchify""",
        ),
        **rows(Does.LOAD_CONFIGURATION, "fromYAML from_yaml", "stream|filename as path"),
        **rows(Does.LOAD_CONFIGURATION, "from_json", "filename as path", suffix=".json"),
        **rows(Does.LOAD_CONFIGURATION, "from_toml", "filename as path", suffix=".toml"),
    },
)
OMEGACONF = Framework(
    "omegaconf",
    {
        **rows(Does.LOAD_CONFIGURATION, "load", "file_ as path", interpolates=True),
        **rows(
            Does.IDENTITY, "DictConfig create to_container to_object", "cfg|content|obj as data"
        ),
        **rows(Does.MERGE_CONFIGURATION, "merge unsafe_merge"),
    },
)
HYDRA = Framework(
    "hydra",
    {
        **rows(Does.COMPOSE, "main", "config_path as folder, config_name as name"),
        **rows(Does.COMPOSE, "compose", "config_name as name, overrides"),
        **rows(Does.CONFIGURATION_FOLDER, "initialize initialize_config_dir"),
        **rows(Does.INSTANTIATE, "call instantiate"),
        **rows(
            Does.IMPORT_BY_NAME, "get_class get_method get_object", "path as name", any_member=True
        ),
        **rows(Does.IDENTITY, "to_absolute_path", "path as data"),
        **rows(Does.WORKING_FOLDER, "get_original_cwd"),
    },
)
IMPORTLIB = Framework("importlib", rows(Does.IMPORT_BY_NAME, "import_module"))
LOCATORS = Framework(
    "pydoc pkgutil", rows(Does.IMPORT_BY_NAME, "locate resolve_name", any_member=True)
)
