def build = new dev.phin.maven.Build(basedir)
build.assertOptimized('target/app.jar')
assert new java.util.jar.JarFile(build.file('target/app.jar')).getEntry('META-INF/KEY.SF')
build.assertRuns('-jar', 'target/app.jar')
