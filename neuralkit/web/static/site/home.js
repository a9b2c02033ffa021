// The first page.

import { showFilms } from "./player.js";
import { showProgress } from "./work.js";

showFilms(400);
showProgress();
