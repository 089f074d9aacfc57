def build = new dev.phin.maven.Build(basedir)
// A dependency, a jar of the plugin, the JDK and the target change in turn. Then only the results are deleted.
def skipped = [false, false, false, false, false, true]
assert build.logs().collect { it.contains('.jar is up to date') } == skipped
assert build.logs().collect { it.contains('has not changed since it was checked') } == skipped
assert build.logs().every { it.contains(' rewritten and 0 split') }

assert build.file('app/target/optimize.json').text.contains('"command" : "optimize"')
assert build.file('app/target/check.json').text.contains('"command" : "check"')
build.assertOptimized('app/target/app-small.jar')
// The main jar was optimized until the classifier came.
assert build.classes('app/target/app.jar') != build.classes('app/target/app-small.jar')
