def keytool = new File(System.getProperty('java.home'), 'bin/keytool').path
new dev.phin.maven.Build(basedir).run(keytool, '-genkeypair', '-alias', 'key', '-keystore', 'keys.p12',
        '-storepass', 'secret', '-keyalg', 'EC', '-dname', 'CN=example')
// Any class that the program does not use.
def unused = new File(basedir, 'src/main/resources/dev/phin/maven/Build.class')
unused.parentFile.mkdirs()
unused.bytes = dev.phin.maven.Build.getResource('Build.class').bytes
true
