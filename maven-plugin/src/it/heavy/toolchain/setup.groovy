def hollow = new File(basedir, 'hollow')
new File(hollow, 'bin').mkdirs()
['java', 'java.exe'].each { new File(hollow, "bin/$it").text = '' }
def toolchains = [hollow: hollow, whole: System.getProperty('java.home')].collect { kind, home ->
    "<toolchain><type>jdk</type><provides><kind>$kind</kind></provides>" +
            "<configuration><jdkHome>$home</jdkHome></configuration></toolchain>"
}
new File(basedir, 'toolchains.xml').text = "<toolchains>${toolchains.join()}</toolchains>"
true
