"""Which language a file is in, by its name or its shebang."""

import re
from dataclasses import dataclass
from pathlib import PurePath

PARSED = {
    "csharp": ".cs .csx",
    "go": ".go",
    "java": ".java",
    "javascript": ".js .jsx .mjs .cjs",
    "kotlin": ".kt .kts",
    "python": ".py .pyw",
    "ruby": ".rb .rake",
    "rust": ".rs",
    "shell": ".sh .bash .zsh .ksh .command",
    "swift": ".swift",
    "typescript": ".ts .tsx .mts .cts",
}
SEARCHED = {
    "astro": ".astro",
    "batch": ".bat .cmd",
    "c": ".c .h",
    "clojure": ".clj .cljs .cljc",
    "cpp": ".cc .cpp .cxx .hh .hpp",
    "dart": ".dart",
    "elixir": ".ex .exs",
    "erlang": ".erl",
    "fish": ".fish",
    "fsharp": ".fs .fsx",
    "groovy": ".groovy",
    "haskell": ".hs",
    "html": ".html .htm",
    "julia": ".jl",
    "lua": ".lua",
    "nim": ".nim",
    "notebook": ".ipynb",
    "objective-c": ".m .mm",
    "ocaml": ".ml",
    "perl": ".pl .pm",
    "php": ".php",
    "powershell": ".ps1 .psm1",
    "r": ".r",
    "scala": ".scala",
    "sql": ".sql",
    "svelte": ".svelte",
    "visual-basic": ".vb",
    "vue": ".vue",
    "zig": ".zig",
}
BY_ENDING = {
    ending: language
    for language, endings in (PARSED | SEARCHED).items()
    for ending in endings.split()
}
_INTERPRETERS = {
    "shell": "sh bash zsh ksh dash ash",
    "python": "python pypy uv",
    "javascript": "node nodejs zx",
    "typescript": "deno bun tsx ts-node",
    **{name: name for name in ("ruby", "swift", "kotlin", "perl", "php", "lua", "fish")},
}
_BY_INTERPRETER = {
    program: language
    for language, programs in _INTERPRETERS.items()
    for program in programs.split()
}


@dataclass(frozen=True)
class Language:
    name: str
    ending: str

    @property
    def grammar(self) -> str | None:
        """What ast-grep calls it, or None if it is only searched as text."""
        if self.name not in PARSED:
            return None
        if self.ending == ".tsx":
            return "tsx"
        return "bash" if self.name == "shell" else self.name


def by_name(path: PurePath) -> Language | None:
    ending = path.suffix.lower()
    return Language(BY_ENDING[ending], ending) if ending in BY_ENDING else None


def by_shebang(path: PurePath, head: str) -> Language | None:
    if not head.startswith("#!"):
        return None
    programs = (word.rstrip("0123456789.") for word in re.split(r"[\s/!]", head.partition("\n")[0]))
    name = next((_BY_INTERPRETER[word] for word in programs if word in _BY_INTERPRETER), "other")
    return Language(name, path.suffix.lower())
