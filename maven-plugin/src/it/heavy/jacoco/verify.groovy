def build = new dev.phin.maven.Build(basedir)
def figures = { module, step -> build.file("$module/results/$step/jacoco.csv").readLines().find { it.contains(',Main,') } }
def covered = { figures(it, 'with').split(',')[4] as int }
for (module in ['library', 'app']) {
    assert figures(module, 'with') == figures(module, 'without')
}
assert 0 < covered('library') && covered('library') < covered('app')
build.assertOptimized('library/target/app.jar')

def logs = build.logs()
assert logs[1] =~ /jacoco-library \.+ FAILURE/ && logs[2] =~ /jacoco-app \.+ FAILURE/
assert logs[1..2].every { it.contains('Choose one: -Dphin.skip to measure coverage') }
assert logs[3].contains('would report them as never run')
