// library: org.eclipse.emf:org.eclipse.emf.common:2.46.0
import java.util.concurrent.Callable;
import org.eclipse.emf.common.util.BasicEMap;
import org.eclipse.emf.common.util.ECollections;
import org.eclipse.emf.common.util.EList;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.common.util.UniqueEList;

/** Uses the URIs and collections of Eclipse's EMF, which ECJ compiled. */
public class Emf implements Callable<Object> {
    @Override
    public Object call() throws Exception {
        URI base = URI.createURI("platform:/resource/shop/model/catalog.ecore#//Product");
        BasicEMap<String, URI> links = new BasicEMap<>();
        EList<String> names = new UniqueEList<>();
        for (int i = 0; i < 50; i++) {
            URI link = URI.createURI("../part " + i % 7 + "/./item" + i % 20 + ".xmi?v=" + i, true).resolve(base);
            links.put(link.trimFileExtension().lastSegment(), link.deresolve(base));
            names.add(URI.decode(link.segment(2)));
            links.removeKey("item" + i % 3);
        }
        ECollections.reverse(names);
        return links + " " + names;
    }
}
