import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Has the JVM link every class of some jars, and initializes none. The arguments are the jars and their class path;
 * without the latter the classes are the JVM's own. It prints each class, the last step it passed, and the error.
 */
public class Link {
    public static void main(String[] args) throws IOException {
        ClassLoader loader = args.length == 1 ? ClassLoader.getSystemClassLoader() : loader(args[1]);
        StringBuilder out = new StringBuilder();
        for (String jar : args[0].split(File.pathSeparator)) {
            try (ZipFile zip = new ZipFile(jar)) {
                for (ZipEntry entry : Collections.list(zip.entries())) {
                    String path = entry.getName();
                    if (path.endsWith(".class") && !path.startsWith("META-INF/") && !path.equals("module-info.class")) {
                        String name = path.substring(0, path.length() - ".class".length()).replace('/', '.');
                        out.append(name).append('\t').append(link(name, loader)).append('\n');
                    }
                }
            }
        }
        System.out.print(out);
    }

    private static String link(String name, ClassLoader loader) {
        String step = "NONE";
        try {
            Class<?> type = Class.forName(name, false, loader);
            step = "LOADED";
            type.getConstructors(); // HotSpot links a class before it lists any members
            step = "LINKED";
            type.getDeclaredMethods(); // loads the types in the signatures, those of new helpers too
            return "REFLECTED\t";
        } catch (LinkageError | ClassNotFoundException | SecurityException e) {
            String error = e.toString().replaceAll("\\s+", " ");
            return step + "\t" + error.substring(0, Math.min(error.length(), 500));
        }
    }

    private static ClassLoader loader(String classPath) throws IOException {
        String[] paths = classPath.split(File.pathSeparator);
        URL[] urls = new URL[paths.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(paths[i]).toURI().toURL();
        }
        return new URLClassLoader(urls);
    }
}
