def keytool = new File(System.getProperty('java.home'), 'bin/keytool').path
new dev.phin.maven.Build(basedir).run(keytool, '-genkeypair', '-alias', 'key', '-keystore', 'keys.p12',
        '-storepass', 'secret', '-keyalg', 'EC', '-dname', 'CN=example')
true
