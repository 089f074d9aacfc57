package dev.phin.it.splitter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.phin.api.MethodSplitter;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** A generator may exclude the libraries that only archives and reports need. */
class FewDependenciesTest {
    private static final Pattern EXCLUDED = Pattern.compile("(commons|jackson)-.*\\.jar");

    @Test
    void theSplitterRunsWithoutCommonsAndJackson() throws Exception {
        List<URL> kept = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!EXCLUDED.matcher(new File(entry).getName()).matches()) {
                kept.add(new File(entry).toURI().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            for (String absent : List.of("tools.jackson.core.JsonParser", "org.apache.commons.io.IOUtils")) {
                assertThatThrownBy(() -> loader.loadClass(absent)).isInstanceOf(ClassNotFoundException.class);
            }

            Supplier<?> generator = (Supplier<?>)
                    loader.loadClass(Generator.class.getName()).getConstructor().newInstance();

            assertThat(generator.get()).isEqualTo(new Generator().get());
        }
    }

    /** Writes a method that only fits a class file once it is split. */
    public static final class Generator implements Supplier<byte[]> {
        @Override
        public byte[] get() {
            ClassWriter writer = new ClassWriter(0);
            new Shape(Shape.Kind.GUARDED_INTERPRETER, 1200, 4)
                    .generate(new MethodSplitter(writer), "Generated", Opcodes.V17);
            return writer.toByteArray();
        }
    }
}
