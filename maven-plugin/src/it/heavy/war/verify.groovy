def build = new dev.phin.maven.Build(basedir)
def library = 'WEB-INF/lib/commons-lang3-3.22.0.jar'
assert new java.util.zip.ZipFile(build.file('target/app.war')).getEntry(library).size < build.file("target/app/$library").length()
assert build.log() =~ /Served by .*tomcat.*$library/
