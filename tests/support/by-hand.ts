import install from "../../lab/install-by-hand.sh";
import create from "./by-hand.sh";

export default install + create;
