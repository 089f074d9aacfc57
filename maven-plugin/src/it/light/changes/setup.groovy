// Another JDK, laid out as Java 8 is. Phin needs none of its classes here.
def classes = new File(basedir, 'jdk/lib/rt.jar')
classes.parentFile.mkdirs()
new java.util.zip.ZipOutputStream(classes.newOutputStream()).close()
