package dev.phin.it.rig;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The verifier of the JDK's class-file API, which shares no code with Phin's or HotSpot's. */
public final class SecondOpinion {
    private SecondOpinion() {}

    /** The class files that it rejects in the first jar or folder of a class path. */
    public static Set<String> rejected(List<Path> classPath) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path path : classPath) {
            urls.add(path.toUri().toURL());
        }
        Path first = classPath.getFirst();
        try (URLClassLoader loader =
                        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
                FileSystem jar = Files.isDirectory(first) ? null : FileSystems.newFileSystem(first)) {
            ClassFile verifier = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                    ClassHierarchyResolver.ofResourceParsing(loader).cached()));
            Path root = jar == null ? first : jar.getPath("/");
            Set<String> rejected = new TreeSet<>();
            try (Stream<Path> files = Files.walk(root)) {
                for (Path file :
                        files.filter(it -> it.toString().endsWith(".class")).toList()) {
                    if (!verifier.verify(file).isEmpty()) {
                        rejected.add(root.relativize(file).toString());
                    }
                }
            }
            return rejected;
        }
    }
}
