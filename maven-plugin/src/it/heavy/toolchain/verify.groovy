def build = new dev.phin.maven.Build(basedir)
assert build.logs()[0].contains(new File(basedir, 'hollow').path + ': not a JDK')
build.assertOptimized('target/app.jar')
build.assertRuns('-jar', 'target/app.jar')
