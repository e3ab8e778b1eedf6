import plistlib

import pytest

from support.scanning import pick, scanned, write

LAUNCHES = [
    ("a.sh", "nohup ./app & disown", "nohup"),
    ("a.sh", "(cd a && sudo -u app env A=1 /usr/bin/setsid ./app)", "setsid"),
    ("a.sh", "./app & disown", "disown"),
    ("a.sh", "exec daemonize ./app", "daemonize"),
    ("a.sh", 'launchctl bootstrap "gui/$(id -u)" a.plist', "launchctl bootstrap"),
    ("a.sh", "launchctl load -w a.plist", "launchctl load"),
    ("a.sh", "if $SUDO systemctl --user enable --now app; then :; fi", "systemctl enable"),
    ("a.sh", 'echo "started $(docker container run -d app)"', "docker run"),
    ("a.sh", "docker compose -f a.yml \\\n  up -d", "docker compose up"),
    ("a.sh", "docker-compose up", "docker compose up"),
    ("a.sh", "npx pm2 start app.js", "pm2 start"),
    ("a.sh", "bash -lc 'nohup ./app &'", "nohup"),
    ("a.ts", "spawn(app, [], { detached: true })", "detached: true"),
    ("a.js", "execSync(`nohup ${app} &`)", "nohup"),
    ("a.js", "spawn('docker', ['run', image])", "docker run"),
    ("a.py", "Popen(app, start_new_session=True)", "start_new_session=True"),
    ("a.py", "Popen(app, preexec_fn=os.setsid)", "setsid"),
    ("a.py", "os.setsid()", "setsid"),
    ("a.py", "run(command); command = ['systemctl', 'start', unit]", "systemctl start"),
    ("a.rb", "`nohup ./app &`", "nohup"),
    ("a.rs", 'fn f() { Command::new("docker").args(["run", image]).spawn(); }', "docker run"),
    ("a.go", 'package a; func f() { exec.Command("pm2", "start", app) }', "pm2 start"),
    ("Dockerfile", 'CMD ["sh", "-c", "nohup ./app"]', "nohup"),
    ("a.service", "ExecStart=-/usr/bin/docker run app", "docker run"),
    ("compose.yaml", "services: {app: {command: pm2 start app.js}}", "pm2 start"),
]
NOT_LAUNCHES = [
    ("a.sh", "# nohup ./app &"),
    ("a.sh", 'echo "run: nohup ./app &"; echo nohup ./app; sudo echo nohup'),
    ("a.sh", "cat <<EOF\nnohup ./app &\nEOF"),
    ("a.sh", "cat <<-'EOF' >&2\n\tdocker run app\n\tEOF"),
    ("a.sh", "cat <<EOF\nnohup ./app &\n"),
    ("a.sh", "if then (\ncat <<EOF\nnohup ./app &\nEOF\n"),
    ("a.sh", "command -v nohup; which setsid; rm nohup.out; apt install daemonize"),
    ("a.sh", "launchctl unload a.plist; systemctl status start; pm2 stop app"),
    ("a.sh", "docker exec app npm run build; docker compose down; docker runner"),
    ("a.sh", """: "${A:?the app's name}"\necho "it's: a && nohup ./app &"\necho '"""),
    ("a.sh", 'warn "docker run failed"'),
    ("a.py", '"""nohup ./app &"""\nprint("docker run app")'),
    ("a.py", "Popen(app, start_new_session=False); run('echo nohup')"),
    ("a.py", "detached = True"),
    ("a.ts", "// detached: true\nspawn(app, { detached: false }); type A = { detached: true }"),
    ("a.rs", '#[test]\nfn f() { Command::new("nohup"); }'),
    ("Dockerfile", "# CMD nohup app\nCOPY <<EOF /a\nRUN nohup app\nEOF\nCMD app"),
    ("README.md", "nohup ./app &"),
    ("dist/a.js", "spawn(app, [], { detached: true })"),
]
JOB = {"Label": "app", "EnvironmentVariables": {"V": "web"}}
EXPORTS = [
    ("a.sh", "export V=web"),
    ("a.sh", 'export A=1 V="${V:-web}"'),
    ("a.sh", 'export V="${V:-${OTHER:-"web"}}"'),
    ("a.sh", ': "${V:=web}"; export V'),
    ("a.sh", "V='web'\nexport A V"),
    ("a.sh", "set -a\nV=web"),
    ("a.sh", "declare -x V=web"),
    ("a.sh", 'STACK=web\nexport V="$STACK"'),
    ("a.sh", "V=web nohup ./app &"),
    ("a.sh", "nohup env V=web ./app &"),
    ("a.sh", 'docker run -e "V=${V:-web}" app'),
    ("a.sh", "launchctl setenv V web"),
    ("a.sh", "sh -c 'V=web ./app'"),
    ("a.sh", "export V=web\r\n./app\r\n"),
    ("a.sh", "if then (\nexport V=web\n"),
    ("a.py", "os.environ['V'] = 'web'"),
    ("a.py", "os.environ.setdefault('V', 'web')"),
    ("a.py", "Popen(app, env={**os.environ, 'V': os.environ.get('V', 'web')})"),
    ("a.py", "STACK = 'web'\nPopen(app, env=dict(os.environ, V=STACK))"),
    ("a.js", "process.env.V ??= 'web'"),
    ("a.ts", "spawn(app, { env: { ...process.env, V: process.env.V || 'web' } })"),
    ("a.js", "execSync('V=web ./app')"),
    ("a.rb", "ENV['V'] ||= 'web'"),
    ("a.rs", 'fn f() { Command::new(app).env("V", "web"); }'),
    ("a.go", 'package a; func f() { c.Env = append(os.Environ(), "V=web") }'),
    ("a.pl", "$ENV{V} //= 'web';"),
    ("a.fish", "set -gx V web"),
    ("Dockerfile", 'FROM a\nENV A=1 \\\n  # why\n  V="web"'),
    ("Dockerfile.prod", "env V web"),
    ("app.dockerfile", "ARG STACK=web\nENV V=$STACK"),
    ("compose.yaml", "services: {app: {environment: {V: '${V:-web}'}}}"),
    ("docker-compose.prod.yml", "services:\n  app:\n    environment: !override [A=1, V=web]"),
    ("Dockerfile", "FROM a AS build\nENV V=lab\nFROM b\nENV V=old\nENV V=web"),
    ("Dockerfile", "FROM a AS Base\nENV V=web\nFROM base AS lab\nENV V=lab\nFROM base"),
    ("Dockerfile", "ARG S=web B=one\nFROM a AS one\nARG S\nENV V=$S\nFROM --platform=x $B"),
    ("app.service", '[Service]\nEnvironment="A=1 2" V=web'),
    ("app.service", "Environment=V=lab\nEnvironment=V=old V=web\nEnvironment=A=1"),
    ("app.plist", plistlib.dumps(JOB)),
    ("app.plist", plistlib.dumps(JOB, fmt=plistlib.FMT_BINARY)),
]
SILENT = [
    ("a.sh", "V=web"),
    ("a.sh", "# export V=web\necho export V=web; echo env V=web"),
    ("a.sh", "cat <<EOF\nexport V=web\nEOF"),
    ("a.sh", 'export OTHER_V=web VV=web A="$V"'),
    ("a.sh", 'export V="$1"'),
    ("a.sh", 'export V="$(cat stack)"'),
    ("a.sh", 'export V="$V"'),
    ("a.py", "V = 'web'\nstack = os.environ.get('V', 'web')"),
    ("a.js", "if (process.env.V === 'web') {}"),
    ("Dockerfile", "# ENV V=web\nARG V=web"),
    ("compose.yaml", "services: {app: {environment: [V]}, other: {environment: {V: null}}}"),
    ("compose.yaml", "services: [unclosed"),
    ("Dockerfile", "FROM a AS build\nENV V=web\nFROM b\nCOPY --from=build /a /a"),
    ("app.service", "#Environment=V=web"),
    ("app.service", "Environment=V=web\nEnvironment="),
    ("app.plist", "<plist><dict>"),
    ("app.plist", '<?xml version="1.0" encoding="none"?><plist/>'),
    ("app.plist", "<plist><date>soon</date></plist>"),
]


def launchers(root, files=None, columns=("path",), **settings):
    return pick(scanned(root, files, stack_variable="V", **settings)["scan_launchers"], *columns)


@pytest.mark.parametrize(("name", "code", "shape"), LAUNCHES)
def test_a_launch_shape_in_code(tmp_path, name, code, shape):
    found = launchers(tmp_path, {name: f"\n{code}\n"}, ["path", "launch_shape", "line"])
    assert found == [(name, shape, "2")]


@pytest.mark.parametrize(("name", "code"), NOT_LAUNCHES)
def test_prose_and_other_commands_launch_nothing(tmp_path, name, code):
    assert launchers(tmp_path, {name: f"{code}\n"}) == []


@pytest.mark.parametrize(("name", "code"), EXPORTS)
def test_an_exported_stack(tmp_path, name, code):
    assert launchers(tmp_path, {name: code}, ["exported_stack"], entrypoints=[name]) == ["web"]


@pytest.mark.parametrize(("name", "code"), SILENT)
def test_no_exported_stack(tmp_path, name, code):
    assert launchers(tmp_path, {name: code}, ["exported_stack"], entrypoints=[name]) == [None]


def test_each_exported_value_has_a_row(tmp_path):
    script = "export AGENT_STACK=web\nAGENT_STACK=lab setsid a\nAGENT_STACK=web nohup b\n"
    row = {"path": "a.sh", "is_executable": "true", "launch_shape": "setsid", "line": "2"}
    assert scanned(tmp_path, {"a.sh": script})["scan_launchers"] == [
        {**row, "exported_stack": "lab"},
        {**row, "exported_stack": "web"},
    ]


@pytest.mark.parametrize(
    ("name", "content", "mode", "expected"),
    [
        ("a.sh", "", 0o644, "true"),
        ("a", "#!/usr/bin/env python3\n", 0o644, "true"),
        ("a", "./app\n", 0o755, "true"),
        ("a.ts", "", 0o755, "true"),
        ("Dockerfile", "FROM a", 0o644, "true"),
        ("a.service", "[Service]", 0o644, "true"),
        ("a.ts", "", 0o644, "false"),
        ("a.rs", "#![allow(unused)]\n", 0o644, "false"),
        ("Info.plist", plistlib.dumps({"CFBundleName": "a"}), 0o644, "false"),
        ("a", b"\x7fELF\x02\x01\x01" + bytes(100), 0o755, "false"),
    ],
)
def test_what_is_executable(tmp_path, name, content, mode, expected):
    (write(tmp_path, {name: content}) / name).chmod(mode)
    assert launchers(tmp_path, None, ["is_executable"], entrypoints=[name]) == [expected]


def test_a_listed_file_has_a_row_in_its_listed_spelling_even_if_ignored(tmp_path):
    files = {".gitignore": "local.sh", "local.sh": "", "dist/a.js": "", "up.sh": "nohup a"}
    listed = ["./up.sh", "dist/a.js", "local.sh"]
    assert launchers(tmp_path, files, entrypoints=listed) == listed


def test_only_entrypoints_that_are_files_of_the_tree_have_rows(tmp_path):
    write(tmp_path, {"outside.sh": ""})
    listed = ["launchd:a", "app serve", "absent.sh", "bin", "../outside.sh", "bin/my app.sh", "\0"]
    found = launchers(tmp_path / "tree", {"bin/my app.sh": ""}, entrypoints=listed)
    assert found == ["bin/my app.sh"]


@pytest.mark.parametrize("listed", [[], ["do"], ["bin/up.sh"], ["bin/up.sh", "do"]])
def test_a_link_and_its_target_are_one_launcher(tmp_path, listed):
    (write(tmp_path, {"bin/up.sh": "V=web nohup a"}) / "do").symlink_to("bin/up.sh")
    found = launchers(tmp_path, None, ["path", "exported_stack"], entrypoints=listed)
    assert found == [(path, "web") for path in listed or ["bin/up.sh"]]


def test_with_several_trees_only_unlisted_launchers_get_a_prefix(tmp_path):
    write(tmp_path, dict.fromkeys(["a/up.sh", "b/up.sh", "b/other.sh", "b/own.sh"], "nohup a"))
    found = launchers([tmp_path / "a", tmp_path / "b"], entrypoints=["up.sh", "b/own.sh"])
    assert found == ["b/other.sh", "b/own.sh", "up.sh"]
