"""A site's mkdocs.yml, laid over the package's theme and defaults."""

from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import ConfigurationError
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from baserate.publish.errors import BuildError
from baserate.version import PROJECT

DEFAULTS = Path(__file__).with_name("defaults.yml")
THEME = PROJECT / "templates" / "theme"


def read(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as stream:
            settings = yaml_load(stream, get_yaml_loader(config=MkDocsConfig(str(file))))
    except ConfigurationError as error:
        raise BuildError(f"{file}: {error.message}") from error
    if not isinstance(settings, dict):
        raise BuildError(f"{file} must hold settings, such as `site_name: Model card`")
    return settings


def by_name(items: list[Any] | dict[str, Any] | None) -> dict[str, Any]:
    """Plugins and extensions may be listed with or without settings, or given as a mapping."""
    entries = [items] if isinstance(items, dict) else items or []
    mappings = [entry if isinstance(entry, dict) else {entry: None} for entry in entries]
    return {name: given or {} for mapping in mappings for name, given in mapping.items()}


def with_defaults(file: Path) -> dict[str, Any]:
    own, defaults = read(file), read(DEFAULTS)
    theme = own.get("theme") or {}
    own["theme"] = {"name": theme} if isinstance(theme, str) else theme
    own["markdown_extensions"] = by_name(own.get("markdown_extensions"))
    settings = defaults | own
    for name, default in defaults.items():
        if isinstance(default, dict):
            settings[name] = default | (own.get(name) or {})
        elif isinstance(default, list):
            settings[name] = default + [item for item in own.get(name) or [] if item not in default]
    if settings["theme"]["name"] != "material":
        raise BuildError("mkdocs.yml: baserate's styles need `theme: material`")
    if settings["use_directory_urls"]:
        raise BuildError("mkdocs.yml: links to numbers need `use_directory_urls: false`")
    return settings


def apply_defaults(config: MkDocsConfig) -> None:
    settings = with_defaults(Path(config.config_file_path))
    names = read(DEFAULTS).keys()
    full = MkDocsConfig(config.config_file_path)
    full.load_dict({name: settings[name] for name in names})
    full.load_dict({"site_name": config.site_name, "docs_dir": config.docs_dir, "plugins": []})
    full.load_dict({"site_dir": config.site_dir})
    for name, error in full.validate()[0]:
        raise BuildError(f"mkdocs.yml, {name}: {error}")
    for name in (*names, "mdx_configs"):
        config[name] = full[name]
    # A site's own overrides come first.
    config.theme.dirs.insert(1 if config.theme.custom_dir else 0, str(THEME))
