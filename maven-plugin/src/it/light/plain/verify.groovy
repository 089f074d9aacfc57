def build = new dev.phin.maven.Build(basedir)
build.assertOptimized('target/app.jar')
build.assertRuns('-jar', 'target/app.jar')
assert build.log().contains('Wrote ' + new File(basedir, 'target/app.jar'))
assert build.log().contains('phin:optimize-classes')
assert new File(basedir, 'target').list().findAll { it.endsWith('.jar') } == ['app.jar']
assert build.log().contains('app.jar is up to date')
