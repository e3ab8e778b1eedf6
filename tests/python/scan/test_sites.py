"""Each language's idioms. A case is one line of code that names the lane `memory`."""

import pytest

from support.scanning import pick, problems, scanned

FRAMES = {
    "go": "package a\nfunc f() {{\n{}\n}}\n",
    "rs": "fn f() {{\n{}\n}}\n",
    "java": "class A {{ void f() {{\n{}\n}} }}\n",
    "cs": "class A {{ void F() {{\n{}\n}} }}\n",
}

# A line that starts with ^ stands at the top of its file, and ¶ is a line break.
KEYED = {
    "ts": """
        emit({ lane: 'memory', chars: 1 })
        emit({ "Lane": `memory` as const })
        emit({ ['lane']: /* why */ ('memory' satisfies Lane) })
        emit({ lane: a ? b : c ? 'memory' : d })
        const lane: Lane = given ?? 'memory'
        const LANE = given || 'memory'
        event.lane = ok && 'memory'
        event['lane'] ??= 'memory'
        class A { private readonly lane: Lane = 'memory' }
        class A { #lane = 'memory' }
        function f(lane: Lane = 'memory') {}
        const { lane = 'memory' } = options
        const [lane, n] = ['memory', 1]
        fields.set('lane', 'memory')
        db.findOrCreate({ lane: 'memory' })
    """,
    "js": """
        class A { lane = 'memory' }
        function f(lane = 'memory') {}
    """,
    "jsx": '<Part lane="memory" />',
    "tsx": "const a = <Part<T> lane={ok ? 'memory' : b} />",
    "py": """
        emit(lane="memory")
        emit({"lane": f"memory"})
        event["lane"] = "memory"
        self._lane: str = given or "memory"
        lane = "memory" if a else b
        lane = b if a else "memory"
        n, lane = 1, "memory"
        def f(lane: str = "memory"): pass
        def f(*, lane="memory"): pass
        lane = event.get("lane", "memory")
        lane: str = field(default="memory")
        lane = cast(Lane, "memory")
        event.setdefault("lane", "memory")
        setattr(event, "lane", "memory")
    """,
    "rs": """
        Event { lane: "memory".into(), chars: 1 };
        Event { lane: Some("memory".to_string()) };
        let mut lane: String = String::from(r#"memory"#);
        let lane = match a { A::B => { "memory" } _ => b };
        let lane = if a { b } else if c { "memory" } else { d };
        let lane = given.unwrap_or_else(|| "memory".to_owned());
        let (n, lane) = (1, "memory");
        event.lane = Cow::Borrowed("memory");
        event["lane"] = "memory".into();
        ^const LANE: &str = "memory";
        json!({ "a": 1, "meta": { "lane": "memory" } });
        json!({ "lane": if a == b { "memory" } else { c }, "n": 1 });
        vec![Event { lane: Some("memory".into()) }];
        info!(lane = "memory", "injected");
        map.insert("lane".to_string(), "memory".to_string());
        HashMap::from([("lane", "memory")]);
        ^#[cfg(not(test))]¶const LANE: &str = "memory";
    """,
    "go": """
        emit(Event{Lane: "memory"})
        emit(map[string]any{"lane": `memory`})
        n, lane := 1, "memory"
        var n, lane string = a, "memory"
        event.Lane = Lane("memory")
        event["lane"] = "memory"
        emit(&Event{Lane: aws.String("memory")})
        ^package a¶const Lane = "memory"
    """,
    "java": """
        String lane = a ? "memory" : b;
        this.lane = Optional.ofNullable(a).orElse("memory");
        map.put("lane", "memory");
        emit(Map.of("n", 1, "lane", "memory"));
        var lane = switch (a) { case B -> "memory"; default -> b; };
        var lane = switch (a) { default -> { yield "memory"; } };
        ^@Part(lane = "memory") class A {}
    """,
    "kt": """
        emit(lane = "memory")
        emit(mapOf("lane" to "memory"))
        private val lane: String = given ?: "memory"
        val lane = when (a) {¶B -> "memory"¶else -> b¶}
        val lane = if (a) b else "memory"
        fun f() {¶event.lane = "memory"¶}
        fun f() {¶event["lane"] = "memory"¶}
        fun f(n: Int = 1, lane: String = "memory") {}
        data class A(val lane: String = "memory")
    """,
    "cs": """
        Emit(lane: "memory");
        Emit(new Event { Lane = "memory" });
        Emit(new { n = 1, lane = @"memory" });
        Emit(new Fields { ["lane"] = "memory" });
        Emit(new Fields { { "lane", "memory" } });
        var lane = a switch { B => "memory", _ => b };
        fields["lane"] = given ?? "memory";
        fields.Add("lane", "memory");
        ^class A { public string Lane { get; set; } = "memory"; }
        ^class A { void F(string lane = "memory") {} }
    """,
    "rb": """
        emit(lane: "memory")
        emit lane: :memory
        emit("lane" => 'memory')
        emit(:lane => "memory".freeze)
        @lane ||= "memory"
        LANE = %q(memory)
        event[:lane] = a ? "memory" : b
        event.lane = "memory"
        lane = case a when 1 then "memory" else b end
        def f(lane: "memory") = 1
    """,
    "swift": """
        emit(lane: "memory")
        emit(["n": 1, "lane": "memory"])
        let lane: String = given ?? "memory"
        event.lane = a ? "memory" : b
        event["lane"] = "memory"
        func f(lane: String = "memory") {}
        func f(for lane: String = "memory") {}
    """,
    "sh": """
        LANE=memory
        export LANE="memory"
        f() { local lane='memory'; }
        LANE="${LANE:-memory}"
        : "${LANE:=memory}"
        LANE=memory ./emit
    """,
}

CALLED_OR_RETURNED = {
    "ts": """
        noteUserBodyLane(id, 'memory')
        this.log?.recordLaneBudget<T>(a ? 'memory' : b)
        new LaneEvent('memory')
        function laneFor(a) { switch (a) { case 1: return 'memory' } }
        const pickLane = (a) => a ? 'memory' : b
        const o = { laneOf: function () { return 'memory' } }
        class A { get lane() { return 'memory' } }
    """,
    "py": """
        note_lane(name="memory")
        def lane_for(a): return "memory", 1
        pick_lane = lambda: "memory"
    """,
    "rs": """
        note_lane::<T>("memory");
        select! { a = b => { note_lane("memory") } }
        ^fn lane_for(a: A) -> &str { match a { A::B => "memory", _ => b } }
        ^fn lane() -> Option<&str> { if a { return Some("memory"); } None }
    """,
    "go": """
        log.NoteLane(ctx, "memory")
        ^package a¶func (e E) laneFor() (string, error) { return "memory", nil }
    """,
    "java": """
        event.setLane("memory");
        Event.builder().lane("memory").build();
        ^class A { String getLane() { return "memory"; } }
    """,
    "kt": """
        log.noteLane("memory")
        fun laneFor(a: A) = when (a) {¶B -> "memory"¶else -> b¶}
        fun laneFor(): String {¶return "memory"¶}
        class A {¶val lane: String¶get() = "memory"¶}
    """,
    "cs": """
        log.NoteLane("memory");
        ^class A { string LaneFor(A a) => a switch { B => "memory", _ => b }; }
        ^class A { string Lane => "memory"; }
        ^class A { string Lane { get { return "memory"; } } }
    """,
    "rb": """
        log.note_lane "memory"
        def lane_for(a)¶if a then b else "memory" end¶end
        def self.lane¶return "memory" if a¶b¶end
    """,
    "swift": """
        log.noteLane(named: "memory")
        func laneFor(a: A) -> String {¶switch a {¶case .b: return "memory"¶default: return b¶}¶}
        var lane: String { "memory" }
    """,
    "sh": """
        note_lane memory 12
        ./emit --lane memory
        ./emit --lane="memory"
        pick_lane() { echo memory; }
    """,
}

MENTIONED = {
    "ts": """
        if (lane === 'memory') {}
        switch (lane) { case 'memory': break }
        interface A { lane: 'memory' | B }
        let lane: 'memory' = a
        emit({ lane: a === 'memory' ? b : c })
        emit({ lane: (a || 'memory') ? b : c })
        emit({ lane: names['memory'] })
        emit({ lane: translate('memory') })
        emit({ lane: 'memory' + a })
        emit({ lane: `memory${a}` })
        emit({ plane: 'memory' })
        emit({ [lane]: 'memory' })
        labels[lane] = 'memory'
        lane += 'memory'
        getLane('memory')
        laneBudget('memory')
        controlPlane('memory')
        noteLane({ tab: 'memory' })
        db.findOne({ lane: 'memory' })
        db.events({ where: { lane: 'memory' } })
        function laneFor() { return a.map(() => { return 'memory' }) }
        function planeFor() { return 'memory' }
        db.run("INSERT INTO events (lane) VALUES ('memory')")
    """,
    "py": """
        ok = lane == "memory"
        lane = a if "memory" else b
        lane = event.get("memory")
        lane: Literal["memory"]
        lane: str = Field(alias="memory")
        labels = {lane: "memory"}
        Event.objects.filter(lane="memory")
        has_lane(lane="memory")
        match a:¶    case {"lane": "memory"}: pass
    """,
    "rs": """
        let lane = match a { "memory" => b, _ => c };
        if let Event { lane: "memory" } = a {}
        matches!(a, Event { lane: "memory" });
        let lane = a.expect("memory");
        json!({ "lane": a, "tab": "memory" });
        ^fn lane_for() { "memory"; b }
    """,
    "go": """
        switch lane { case "memory": }
        lane, tab := a, "memory"
        emit(map[string]string{lane: "memory"})
    """,
    "java": """
        lane.equals("memory");
        List.of("lane", "memory");
        var lane = switch (a) { case "memory" -> b; default -> c; };
    """,
    "kt": """
        val lane = when (a) {¶"memory" -> b¶else -> c¶}
        emit(mapOf(lane to "memory"))
    """,
    "cs": """
        var lane = a switch { "memory" => b, _ => c };
        var columns = new[] { "lane", "memory" };
    """,
    "rb": """
        lane?("memory")
        lane = case a when "memory" then b end
        labels = { lane => "memory" }
        names = %w[a memory]
        def lane¶log "memory"¶b¶end
    """,
    "swift": """
        let a = laneNames["memory"]
        let labels = [lane: "memory"]
        switch a {¶case .part(lane: "memory"): break¶}
    """,
    "sh": """
        [ "$LANE" = "memory" ]
        case $LANE in memory) ;; esac
        get_lane memory
        curl -d '{"lane": "memory"}' "$URL"
        echo '{"lane": "memory"}' >> "$LOG"
    """,
    "php": "<?php emit(['lane' => 'memory']);",
    "c": '#define LANE "memory"',
    "vue": "<Part lane='memory' />",
}

PROSE = {
    "ts": """
        // emit({ lane: 'memory' })
        /* lane: 'memory' */
        log("set lane: 'memory' to see it")
    """,
    "jsx": "<p>lane: 'memory'</p>",
    "py": """
        # lane = "memory"
        def lane():¶    '''memory'''
        '''emit(lane="memory")'''
    """,
    "rs": """
        ^/// lane: "memory"¶fn f() {}
        ^// é¶#[cfg(test)]¶#[allow(unused)]¶mod checks { const LANE: &str = "memory"; }
        ^#[tokio::test]¶async fn f() { note_lane("memory") }
        ^#![cfg(test)]¶const LANE: &str = "memory";
    """,
    "rb": "puts <<~TEXT¶lane: 'memory'¶TEXT",
    "sh": """
        # LANE=memory
        echo "memory"
        echo LANE=memory --lane memory
        echo memory >&2
        cat <<EOF¶LANE="memory"¶EOF
    """,
    "php": "// 'memory'",
    "md": "lane: 'memory'",
}


def cases(table):
    lines = [
        (end, line.strip()) for end, text in table.items() for line in text.strip().split("\n")
    ]
    return pytest.mark.parametrize(("ending", "code"), lines)


def sites(root, ending, code, **settings):
    frame = "{}\n" if code.startswith("^") else FRAMES.get(ending, "{}\n")
    text = frame.format(code.removeprefix("^").replace("¶", "\n"))
    rows = scanned(root, {f"a.{ending}": text}, **settings)
    assert problems(rows) == []
    for lane, line in pick(rows["scan_sites"], "lane", "line"):
        assert lane in text.split("\n")[int(line) - 1]
    return pick(rows["scan_sites"], "lane", "kind")


@cases(KEYED)
def test_the_value_of_a_lane_key_is_a_producer_declared_or_not(tmp_path, ending, code):
    assert sites(tmp_path, ending, code) == [("memory", "producer")]
    assert sites(tmp_path, ending, code, lanes=[]) == [("memory", "producer")]
    assert sites(tmp_path, ending, code, lanes=[], ignore_lanes=["memory"]) == []


@cases(CALLED_OR_RETURNED)
def test_an_argument_or_a_result_is_a_producer_only_if_declared(tmp_path, ending, code):
    assert sites(tmp_path, ending, code) == [("memory", "producer")]
    assert sites(tmp_path, ending, code, lanes=[]) == []


@cases(MENTIONED)
def test_any_other_literal_is_a_mention(tmp_path, ending, code):
    assert sites(tmp_path, ending, code, lanes=["memory"]) == [("memory", "mention")]
    assert sites(tmp_path, ending, code, lanes=[]) == []


@cases(PROSE)
def test_prose_and_inline_tests_are_nothing(tmp_path, ending, code):
    assert sites(tmp_path, ending, code) == []


@pytest.mark.parametrize("value", ["", "two words", "12", "?", "a/b", "a_${b}", "lane", "TEXT"])
def test_what_is_plainly_no_name_is_no_undeclared_lane(tmp_path, value):
    assert sites(tmp_path, "ts", f"emit({{ lane: `{value}` }})") == []


def test_a_declared_name_may_be_any_text_and_cannot_be_ignored(tmp_path):
    name = "mémoire (v2)"
    found = sites(tmp_path, "py", f"lane = '{name}'", lanes=[name], ignore_lanes=[name])
    assert found == [(name, "producer")]


def test_a_line_has_one_row_for_each_lane_and_the_producer_wins(tmp_path):
    rows = scanned(tmp_path, {"src/a.tsx": "\nlane = a === 'skill' ? 'skill' : lanes['memory']"})
    site = {"path": "src/a.tsx", "line": "2", "language": "typescript"}
    assert rows["scan_sites"] == [
        {"lane": "memory", **site, "kind": "mention"},
        {"lane": "skill", **site, "kind": "producer"},
    ]


def test_lines_are_right_inside_a_rust_macro(tmp_path):
    code = 'json!({¶"n": 1,¶"lane": if a {¶"memory"¶} else {¶"skill"¶}¶});'
    assert sites(tmp_path, "rs", code) == [("memory", "producer"), ("skill", "producer")]


def test_code_after_an_inline_rust_test_still_counts(tmp_path):
    code = '^// ééé¶#[cfg(test)]¶mod t { fn f() { "skill" } }¶const LANE: &str = "memory";'
    assert sites(tmp_path, "rs", code) == [("memory", "producer")]


def test_a_very_long_chain_of_defaults_is_followed(tmp_path):
    assert sites(tmp_path, "js", "lane = 'memory'" + " || a" * 2000) == [("memory", "producer")]


@pytest.mark.parametrize(
    ("language", "ending", "pattern", "code"),
    [
        ("typescript", "ts", "track($LANE, $$$)", "track('fresh', 1, 2)"),
        ("TypeScript", "tsx", "track($LANE)", "track(a ? 'fresh' : b)"),
        ("python", "py", "$LOG.track($LANE)", "log.track('fresh')"),
        ("rust", "rs", "track($LANE)", 'track("fresh".into());'),
        ("go", "go", "track($LANE)", 'track("fresh")'),
        ("go", "go", "log.Track($LANE)", 'log.Track("fresh")'),
        ("go", "go", "log.Track($LANE, $$$)", 'log.Track("fresh", 1)'),
        ("java", "java", "track($LANE)", 'track("fresh");'),
        ("kotlin", "kt", "track($LANE)", 'track("fresh")'),
        ("c#", "cs", "Track($LANE)", 'Track("fresh");'),
        ("ruby", "rb", "track($LANE)", 'track("fresh")'),
        ("swift", "swift", "track($LANE)", 'track("fresh")'),
        ("bash", "sh", "track $LANE", "track fresh"),
    ],
)
def test_a_pattern_of_the_user_adds_a_shape(tmp_path, language, ending, pattern, code):
    patterns = [{"language": language, "pattern": pattern}]
    assert sites(tmp_path, ending, code, patterns=patterns) == [("fresh", "producer")]
    assert sites(tmp_path, ending, code) == []


def test_a_pattern_keeps_to_its_language(tmp_path):
    patterns = [{"language": "python", "pattern": "track($LANE)"}]
    assert sites(tmp_path, "ts", "track('memory')", patterns=patterns) == [("memory", "mention")]
