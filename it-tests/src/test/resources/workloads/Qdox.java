// library: com.thoughtworks.qdox:qdox:2.2.0
import com.thoughtworks.qdox.JavaProjectBuilder;
import com.thoughtworks.qdox.model.JavaMethod;
import com.thoughtworks.qdox.model.JavaSource;
import java.io.StringReader;
import java.util.concurrent.Callable;

/** Reads the declarations of a Java class, as Maven plugins do. */
public class Qdox implements Callable<Object> {
    private final StringBuilder source = new StringBuilder("package shop; import java.util.List; class Catalog {\n");

    public Qdox() {
        for (int i = 0; i < 100; i++) {
            source.append("/** Finds the products of a department. */ @Deprecated protected List<String> products" + i)
                    .append("(String department, int limit) { return lookup(department, \"by name\", limit * 2); }\n");
        }
        source.append("}");
    }

    @Override
    public Object call() throws Exception {
        JavaSource parsed = new JavaProjectBuilder().addSource(new StringReader(source.toString()));
        StringBuilder methods = new StringBuilder();
        for (JavaMethod method : parsed.getClasses().get(0).getMethods()) {
            methods.append(method.getCallSignature()).append(method.getComment());
        }
        return methods.toString();
    }
}
