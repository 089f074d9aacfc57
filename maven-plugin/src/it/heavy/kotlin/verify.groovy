def build = new dev.phin.maven.Build(basedir)
assert build.log() =~ /kept .*example\.Library/
assert build.java('-jar', 'app/target/app.jar') == 'true 2 TEXT!'
