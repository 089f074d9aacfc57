def build = new dev.phin.maven.Build(basedir)
build.assertOptimized('target/app.jar')
assert new java.util.jar.JarFile(build.file('target/app.jar')).getEntry('META-INF/KEY.SF')
build.assertRuns('-jar', 'target/app.jar')
def logs = build.logs()
assert logs[0].contains('put Phin before the plugin that signs it') && !logs[0].contains('an earlier build')
assert logs[4].contains('app.jar is up to date')
assert logs[5..6].every { it.contains('cannot change without losing the signature') }
assert logs[7].contains('1 of 2 classes') && 'dev/phin/maven/Build.class' in build.classes('target/app.jar')
