package dev.phin.it;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.rig.Folders;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each signature in {@code released-api.txt} still exists. The file has a line for a type, and indented ones for its members. */
class ReleasedApiTest {
    @Test
    void nothingIsGoneOrChanged() throws IOException, ClassNotFoundException {
        List<String> gone = new ArrayList<>();
        List<String> members = List.of();
        String type = "";
        for (String line : snapshot()) {
            if (!line.startsWith(" ")) {
                type = line;
                members = members(Class.forName("dev.phin." + type));
            } else if (!members.contains(line.strip())) {
                gone.add(type + ":" + line);
            }
        }
        assertThat(gone).isEmpty();
    }

    static Set<String> types() throws IOException {
        return snapshot().stream().filter(line -> !line.startsWith(" ")).collect(toSet());
    }

    private static List<String> snapshot() throws IOException {
        return Files.readAllLines(Folders.RESOURCES.resolve("released-api.txt"));
    }

    static List<String> members(Class<?> type) {
        assertThat(Modifier.isPublic(type.getModifiers()))
                .as(type + " is public")
                .isTrue();
        return Stream.of(
                        Stream.of(type.getDeclaredFields()).map(field -> field.toGenericString()),
                        Stream.of(type.getDeclaredConstructors()).map(constructor -> constructor.toGenericString()),
                        Stream.of(type.getDeclaredMethods())
                                .filter(method -> !method.isSynthetic())
                                .map(method -> method.toGenericString()))
                .flatMap(signatures -> signatures)
                .filter(signature -> signature.startsWith("public "))
                .map(signature -> signature
                        .replace(type.getName() + '.', "")
                        .replaceAll("public |final |synchronized |dev\\.phin\\.|java\\.(lang|util)\\.", ""))
                .sorted()
                .toList();
    }
}
