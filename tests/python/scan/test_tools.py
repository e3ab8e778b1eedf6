"""Tool definitions, other definitions, constants and enum members."""

import pytest

from support.scanning import pick, problems, scanned

# Each case defines the tool `find_docs`. ¶ is a line break.
TOOLS = {
    "py": """
        @tool¶def find_docs(q): pass
        @agent.tool_plain(retries=2)¶@cached¶async def find_docs(q): pass
        @mcp.tool()¶def find_docs(q): pass
        @tool("find_docs", return_direct=True)¶def f(q): pass
        @function_tool(name_override="find_docs")¶def f(q): pass
        NAME = "find_docs"¶@mcp.tool(name=NAME)¶def f(q): pass
        class A:¶    @kernel_function(description="Finds it")¶    def find_docs(self): pass
        t = Tool(find_docs, takes_ctx=False)
        t = FunctionTool(func=docs.find_docs)
        t = StructuredTool.from_function(func=f, name="find_docs")
        t = FunctionTool.from_defaults(fn=find_docs)
        t = helper.as_tool(tool_name="find_docs", tool_description=d)
        class T(str, Enum):¶    FIND = "find_docs"¶t = types.Tool(name=T.FIND.value)
        class Finder(BaseTool):¶    name: str = "find_docs"
        agent = Agent(model, tools=[other, find_docs])
        model.bind_tools([find_docs])
        t = {"type": "function", "function": {"name": "find_docs", "parameters": p}}
        t = {"name": "find_docs", "description": d, "input_schema": s}
    """,
    "ts": """
        export const find_docs = tool({ inputSchema, execute })
        generateText({ tools: { find_docs: tool({ execute }) } })
        streamText({ tools: { other, find_docs } })
        streamText({ tools: { find_docs: makeFinder(session) } })
        const t = tool(async () => 1, { name: 'find_docs', schema })
        const t = new DynamicStructuredTool({ name: 'find_docs' })
        server.tool('find_docs', schema, run)
        server.registerTool('find_docs', { title }, run)
        const name = 'find_docs'; export const add = (s) => s.registerTool(name, config, run)
        const list = [{ name: 'find_docs', description, inputSchema }]
        class Finder extends StructuredTool { name = 'find_docs' }
    """,
    "go": """
        package a¶var t = mcp.NewTool("find_docs", mcp.WithDescription(d))
        package a¶func f() { mcp.AddTool(s, &mcp.Tool{Name: "find_docs"}, run) }
    """,
    "rs": """
        impl A {¶#[tool(description = "Finds it")]¶async fn find_docs(&self) {}¶}
        #[rmcp::tool(name = "find_docs")]¶fn f() {}
    """,
    "java": """
        class A { @Tool("Finds the docs") String find_docs() { return a; } }
        class A { @McpTool(name = "find_docs") void f() {} }
    """,
    "kt": 'fun f() {¶server.addTool(name = "find_docs", description = d)¶}',
    "cs": 'class A { [McpServerTool(Name = "find_docs"), Description("d")] void F() {} }',
}

MENTIONS = {
    "py": """
        def find_docs(q): pass
        @cached¶def find_docs(q): pass
        @server.call_tool()¶def find_docs(q): pass
        @tool("other")¶def find_docs(q): pass
        class FindDocsTool: pass
        class Kind(Enum):¶    FIND_DOCS = auto()
        find_docs = build()
        session.call_tool(name="find_docs", arguments=a)
        options = Options(allowed_tools=["find_docs"])
        user = {"name": "find_docs"}
    """,
    "ts": """
        export const findDocs = async () => 1
        class A { findDocs() {} }
        enum Kind { FindDocs }
        client.callTool({ name: 'find_docs', arguments: a })
        export const config = { tools: { find_docs: false } }
    """,
    "go": "package a¶func FindDocs() {}",
    "rs": "enum Kind { FindDocs }",
    "java": "enum Kind { FIND_DOCS }",
    "kt": "fun findDocs() {}",
    "cs": "class FindDocs {}",
    "rb": "def find_docs¶end",
    "swift": "func findDocs() {}",
    "sh": "find_docs() { :; }",
    "php": "<?php run('find_docs');",
}

NOTHING = {
    "py": """
        # def find_docs(q): pass
        find_docs(q)
        def f(find_docs=1): pass
        def f():¶    find_docs = 1
        def find_docs_again(): pass
    """,
    "ts": "import { findDocs } from './a'",
}

# A constant in one file, and its use in another.
CONSTANTS = [
    ("py", 'HOOK: Final = "fresh"', "from names import HOOK¶emit(lane=HOOK)"),
    ("py", 'HOOK = "fresh"', "emit(lane=a if b else names.HOOK)"),
    ("py", 'class Part(Enum):¶    HOOK = "fresh"', 'emit({"lane": Part.HOOK.value})'),
    ("ts", "export const HOOK = 'fresh' as const", "emit({ lane: HOOK })"),
    ("ts", "export enum Part { Hook = 'fresh', B = 'b' }", "emit({ lane: Part.Hook })"),
    ("js", "export const PARTS = Object.freeze({ hook: 'fresh' })", "emit({ lane: PARTS.hook })"),
    ("go", 'package a¶const (¶laneHook Part = "fresh"¶)', "package a¶var e = E{Lane: laneHook}"),
    ("rs", 'pub const HOOK: &str = "fresh";', "fn f() { E { lane: names::HOOK.into() }; }"),
    ("rs", 'impl P { const HOOK: &str = "fresh"; }', 'fn f() { json!({"lane": P::HOOK}); }'),
    ("java", 'enum P { HOOK("fresh"); }', "class A { String lane = P.HOOK.getValue(); }"),
    (
        "java",
        'class P { static final String HOOK = "fresh"; }',
        "class A { String lane = P.HOOK; }",
    ),
    ("kt", 'object P {¶const val HOOK: String = "fresh"¶}', "val e = E(lane = P.HOOK)"),
    ("kt", 'enum class P(val value: String) {¶HOOK("fresh")¶}', "val lane = P.HOOK.value"),
    ("cs", 'class P { public const string Hook = "fresh"; }', "class A { string lane = P.Hook; }"),
    ("rb", 'module P¶HOOK = "fresh".freeze¶end', "emit(lane: P::HOOK)"),
    ("swift", 'enum P: String {¶case hook = "fresh"¶}', "emit(lane: P.hook.rawValue)"),
]


def cases(table):
    lines = [
        (end, line.strip()) for end, text in table.items() for line in text.strip().split("\n")
    ]
    return pytest.mark.parametrize(("ending", "code"), lines)


def scan(root, files, lanes):
    texts = {name: code.replace("¶", "\n") + "\n" for name, code in files.items()}
    rows = scanned(root, texts, lanes=lanes)
    assert problems(rows) == []
    return rows["scan_sites"]


def producers(root, files, lanes):
    rows = [row for row in scan(root, files, lanes) if row["kind"] == "producer"]
    return sorted(set(pick(rows, "lane", "path")))


@cases(TOOLS)
def test_a_tool_produces_its_declared_lanes_and_no_others(tmp_path, ending, code):
    file, lanes = f"a.{ending}", ["find_docs", "tool:find_docs", "tool:mcp__docs__find_docs"]
    assert producers(tmp_path, {file: code}, lanes) == [(lane, file) for lane in lanes]
    assert scan(tmp_path, {}, ["memory"]) == []


@cases(MENTIONS)
def test_another_definition_or_a_use_is_a_mention(tmp_path, ending, code):
    rows = scan(tmp_path, {f"a.{ending}": code}, ["tool:find_docs"])
    assert pick(rows, "lane", "kind") == [("tool:find_docs", "mention")]


@cases(NOTHING)
def test_a_call_a_parameter_and_a_local_variable_define_nothing(tmp_path, ending, code):
    assert scan(tmp_path, {f"a.{ending}": code}, ["tool:find_docs"]) == []


@pytest.mark.parametrize(("ending", "constant", "use"), CONSTANTS)
@pytest.mark.parametrize("lanes", [[], ["fresh"]])
def test_a_constant_is_followed_to_another_file(tmp_path, ending, constant, use, lanes):
    files = {f"names.{ending}": constant, f"use.{ending}": use}
    assert producers(tmp_path, files, lanes) == [("fresh", f"use.{ending}")]


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ("py", 'def f():¶    part = "hook_memory"¶    emit(lane=part)'),
        ("py", 'HOOK = "hook_memory"¶note_lane(HOOK)'),
        ("py", 'class A:¶    part = "hook_memory"¶    def f(self): emit(lane=self.part)'),
        ("py", "class P(StrEnum):¶    HOOK_MEMORY = auto()¶emit(lane=P.HOOK_MEMORY)"),
        ("rs", "enum P { HookMemory }¶fn f() { E { lane: P::HookMemory }; }"),
        ("swift", "enum P {¶case hookMemory¶}¶emit(lane: .hookMemory)"),
        ("sh", 'PART=hook_memory¶./emit --lane "$PART"'),
    ],
)
def test_a_variable_or_a_bare_member_counts_only_if_declared(tmp_path, ending, code):
    file = f"a.{ending}"
    assert producers(tmp_path, {file: code}, ["hook_memory"]) == [("hook_memory", file)]
    assert producers(tmp_path, {}, []) == []


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": 'HOOK = "fresh"¶ok = lane == HOOK'},
        {"a.py": 'def f():¶    part = "fresh"¶def g(part):¶    emit(lane=part)'},
        {"a.py": 'class P:¶    HOOK = "fresh"¶emit(lane=Other.HOOK)'},
        {"a.py": "HOOK = read()¶emit(lane=HOOK)", "b.py": 'HOOK = "fresh"'},
        {"a.py": "emit(lane=HOOK)", "b.py": 'HOOK = "fresh"', "c.py": 'HOOK = "other"'},
        {"a.py": "from library import HOOK¶emit(lane=HOOK)", "far/b.py": 'HOOK = "fresh"'},
        {"a.py": "emit(lane=HOOK)", "b.ts": "const HOOK = 'fresh'"},
        {"a.go": 'package a¶const Name = "fresh"¶var e = E{Lane: part.Name}'},
        {"a.ts": "const config = { fresh: load() }¶emit({ lane: config.fresh })"},
        {"a.ts": "const TABS = { home: 'fresh' }¶const f = (home) => emit({ lane: home })"},
    ],
)
def test_a_name_that_may_mean_something_else_produces_nothing(tmp_path, files):
    assert producers(tmp_path, files, ["fresh"]) == []


def test_the_file_that_is_imported_decides_between_two_constants(tmp_path):
    files = {
        "a.ts": "import { HOOK } from './lib/one'¶emit({ lane: HOOK })",
        "lib/one.js": "export const HOOK = 'fresh'",
        "lib/two.ts": "export const HOOK = 'other'",
    }
    assert pick(scan(tmp_path, files, []), "lane", "path", "line") == [("fresh", "a.ts", "2")]
