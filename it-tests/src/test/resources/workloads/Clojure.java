// library: org.clojure:clojure:1.11.1
import java.util.concurrent.Callable;

/** Evaluates a program. Most of Clojure is compiled from Clojure. */
public class Clojure implements Callable<Object> {
    private static final String PROGRAM = "(require 'clojure.string 'clojure.set 'clojure.walk)"
            + "(defmulti area :shape)"
            + "(defmethod area :square [{:keys [side]}] (* side side))"
            + "(pr-str (for [n (range 1 20) :when (odd? n)] (area {:shape :square :side (/ n 3)}))"
            + "  (into (sorted-map) (frequencies (clojure.string/split \"a b a c b a\" #\" \")))"
            + "  (clojure.walk/postwalk #(if (number? %) (inc %) %) [1 {:k [2 3]}])"
            + "  (transduce (comp (partition-all 3) (map count)) + (clojure.set/union #{1 2} #{2 3 4}))"
            + "  (try (nth [] 1) (catch IndexOutOfBoundsException e :none)))";

    @Override
    public Object call() throws Exception {
        return clojure.java.api.Clojure.var("clojure.core", "load-string").invoke(PROGRAM);
    }
}
