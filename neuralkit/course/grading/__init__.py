"""Assignments: building them, and marking what comes back.

assignment, roster       the instructor's TOML file and class list
key, handout             each student's numbers and answers, and what each is given
paper                    the same on paper, with its worked key
submissions              the files that came back, and whose they are
statements, scoring      which code answers which exercise, and what it earns
grades                   those points with the instructor's own, and lateness
gradebook, class_page    what `grade` writes
gradescope               the same marking, as an autograder
term                     the marks of several assignments, joined by weight
"""
