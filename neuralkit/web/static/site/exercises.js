// The list of exercises, with those of the student's own handouts above the course's.

import { listAssignments } from "./assignments.js";
import { offerBackup } from "./backup.js";
import { showProgress } from "./work.js";

function showLists() {
  listAssignments();
  showProgress();
}

showLists();
addEventListener("storage", showLists);
offerBackup();
