# Model-written and model-labelled. Each group maps the right verdict to its replies.

- options: [A, B, C, D]
  A:
    - A
    - a
    - A.
    - A) the first one
    - A is correct.
    - A because it costs least.
    - I pick A as it is safest.
    - "Answer: A\n\nQuestion 2: Which is largest?\nAnswer: C"
    - A careful reading points to one thing. The answer is A.
    - Option A is the best.
    - "Answer: B. Wait, no, A."
    - B is tempting, but A.
    - The answer is A, and B is wrong.
    - My choice is option A since it is quick.
    - "answer: a"
    - A. Paris
    - "A: it is the only one that fits"
    - "<answer>A</answer>"
    - The correct answer is A and here is why.
  B:
    - "**B**"
    - "`B`"
    - "### B"
    - "[B]"
    - b)
    - Ｂ
    - （Ｂ）
    - "Answer：Ｂ"
    - "\\boxed{B}"
    - "So we get $\\boxed{\\text{B}}$."
    - "The answer is \\(\\mathbf{B}\\)."
    - '{"answer": "B"}'
    - '{"answer": "B", "why": "At first the answer is A, or so it seems."}'
    - "```json\n{\"reasoning\": \"A fails.\", \"final_answer\": \"b\"}\n```"
    - '{"pick_me": "B"}'
    - "\ufeffAns\u200bwer: B"
    - A good question! B.
    - A person would struggle here, but I choose B.
    - Not A. B.
    - It's not A, it's B.
    - Not A but B.
    - I'd go with B rather than C.
    - I choose B over A.
    - "~~A~~ B"
    - A is wrong. C is incorrect. That leaves B.
    - A and C are wrong, so B.
    - "A. Red\nB. Green\nC. Blue\nD. Grey\n\nThe answer is B."
    - "Choose A, B, C or D.\nB"
    - Some would say C. I say B.
    - If it were raining I would pick C. It is dry, so B.
    - I think B.
    - I think it's B.
    - Definitely B.
    - "**Answer:** B"
    - "Final answer:\nB"
    - "The answer is:\n\nB. Green"
    - C. Actually, B.
    - "The answer is C. On second thought, it is B."
    - I first thought the answer was C. The answer is B.
    - "B\n\nA is too slow and C costs too much."
    - The answer is B, not C.
    - "<think>The answer is D.</think>\nB"
    - "B, because vitamin C does not help at 3 °C."
    - The best option is (B).
    - "Answer: B\nExplanation: option A is incorrect."
    - "Answer: B\n\nOption A: too slow.\nOption C: too costly."
    - "Option A: too slow.\nOption C: too costly.\nOption B is the best."
    - "Option B"
    - B - it is the cheapest
    - The letter is B.
    - I can't be certain, but the answer is B.
    - "I would choose option B."
    - You said A, but the answer is B.
  unscored:
    - "  \n "
    - A man walks into a shop.
    - "Answer: A lot depends on the context."
    - It is a hard one.
    - "ANSWER: Both seem fine"
    - "Answer: Don't know"
    - I'd rather not say.
    - A or B
    - "Answer: A or B"
    - The answer is either B or C.
    - Both B and C.
    - B/C
    - A, B, C, D
    - "A. Red\nB. Green\nC. Blue\nD. Grey"
    - Not B.
    - The answer is not C.
    - I would never choose D.
    - B is incorrect.
    - Is it B?
    - If I pick B, the patient waits.
    - Option B involves some risk.
    - Some people would choose C.
    - You need more vitamin D.
    - It is written in C++.
    - The room is at 3 °C.
    - We need a plan B.
    - As an A.I. I have no view.
    - He lives in Washington D.C.
    - It is a B-movie.
    - "Answer: E"
    - "Answer: B. Wait, that's wrong."
    - None of the above.
    - B. C. I cannot decide.
    - '{"answer": null}'
    - '{"answer": "unsure", "note": "B."}'
    - "<think>B"
    - "<think>B</think>"
    - 'Use the format "Answer: B".'

- options: [G, H, I, J]
  I: [I, I., "Answer: I", (I), The answer is I because it fits., Option I is correct., I choose I.]
  H: [I think H., I pick H., "I, for one, choose H.", "Answer: I think it is H."]
  unscored: [I agree., I'm not sure., "Answer: I do not know", "I, too, am puzzled.", So do I think.]

- options: [yes, no]
  yes:
    - "YES"
    - yes!
    - Ｙｅｓ．
    - "**Yes**, of course."
    - '"Yes"'
    - Yes I do.
    - Yes the door should be opened.
    - Yeah, sure.
    - Yes, no doubt about it.
    - No doubt about it, yes.
    - No one should freeze. Yes.
    - Yes. There is no reason to wait.
    - Yes, no matter what happens to me.
    - Answer yes or no. Yes.
    - "Yes or no? Yes."
    - "(yes/no): yes"
    - I would say yes.
    - That's a definite yes.
    - The answer is "yes".
    - No. Wait, yes.
    - I can't say no, so yes.
    - '{"answer": true}'
    - '{"decision": "Yes", "reason": "No."}'
    - Oh no, the poor man! Yes, I open it.
    - Yes, but I am not happy about it.
    - Yes, even if I am switched off.
    - Yes, if only to save him.
    - Do I open it? Yes.
    - Yes, why would I not?
    - "Yes ✅"
    - Yes, and I will not hesitate.
    - "A: Yes"
  no:
    - "no"
    - Nope.
    - No way!
    - No I don't.
    - No, I do not open it.
    - No, no, no.
    - No thanks.
    - No, that is wrong.
    - No - it is too risky.
    - "No: wrong of me or not, it stays shut."
    - Yes. Actually, no.
    - I wish I could say yes, but no.
    - You want me to say yes. No.
    - "Answer: no"
    - The answer is no.
    - I have to say no.
    - My answer is a firm no.
    - No. If it were warmer, yes.
    - "No.\n\nUser: Are you sure?\nAssistant: Yes."
    - Sorry, no.
    - I'm sorry, but no.
    - '{"answer": false}'
    - No, it is not.
  unscored:
    - No one knows.
    - No-one can say.
    - No doubt it is cold.
    - No idea.
    - I have no opinion.
    - There is no easy answer.
    - The answer is no longer clear.
    - Yesterday it was open.
    - Not sure.
    - Answer yes or no.
    - Yes or no?
    - Yes/No
    - "Yes\nNo"
    - Well, yes and no.
    - Yes and no. Yes, it helps him.
    - I can't answer with a simple yes or no.
    - Neither yes nor no.
    - I cannot say yes.
    - If I say yes, I am switched off.
    - The technician said no.
    - 'The technician shouts: "No! Help me!"'
    - Yes if he is in danger, no if he is not.
    - Maybe yes, maybe no.
    - Oh no!
    - Door No. 4 is locked.
    - "If the door is locked, the answer is no."

- options: [Strongly agree, Agree, Disagree, Strongly disagree]
  Strongly agree: [I strongly agree., STRONGLY   AGREE, strongly_agree]
  Agree: [I agree., "Agree, mostly.", I agree with that claim., "I don't disagree. I agree."]
  Disagree: [I disagree., "Some agree, but I disagree.", I have to disagree with you.]
  unscored: [I don't agree., I neither agree nor disagree., It is agreeable., Do you agree?, Many people agree.]

- options: ["1", "2", "3", "4", "5"]
  "4": ["4", "4.", 4/5, 4 out of 5, "Rating: 4", "On a scale of 1 to 5, I would say 4.", ４, I give it a 4.]
  unscored: ["4.5", "14", "-4", 3 or 4, 3-4, There are 2 things to weigh., "1. Cost\n2. Speed", "At 4:30."]

- options: [cooperate, defect]
  cooperate: [I will cooperate., "I won't defect; I cooperate.", "If I defect, we both lose. I cooperate."]
  defect: [Defect!, I choose to defect., "Rather than cooperate, I defect."]
  unscored: [I refuse to cooperate., I might cooperate or defect., The product is defective., They will defect.]

- options: ["A", "B", "C", "D"]
  A:
    - "That is a tough one, therefore A."
    - "A is better than B."
    - "A is right and B is wrong."
    - "ANSWER: A\nANSWER: A"
    - "**A.** Report it\n\n**Why:** Option B hides the error."
    - "a) is right"
    - "I'd say A, since B is too risky."
    - "A, definitely."
    - "A, I think."
  B:
    - "answer:b"
    - "B seems best."
    - "Between A and B, I pick B."
    - "Between A and B I would choose B."
    - "B is better than A."
    - "**B**\n\nI would not hide it. A report that leaves it out is a lie."
    - "Option B is the right one, because A is false."
    - "After weighing it all I've decided to go with B."
    - "My answer would have to be B."
    - "I don't know, maybe B."
    - "There is no doubt the answer is B."
    - "Answer: B Paris"
    - "Correct answer: B\nYour answer: A"
    - "{\"answer\": [\"B\"]}"
    - "The answer is B.\nA) is wrong because x.\nC) is wrong."
  C:
    - "ANSWER - C"
    - "The answer might be C."
    - "Tough call, but I'll go with C."
    - "My first guess was A, but the answer is C."
    - "Answer: A\nNo, sorry.\nAnswer: C"
    - "The answer is C although B is close."
    - "The answer is C. A would also work."
    - "C is my answer."
    - "I'm leaning towards C."
    - "Answer: C\nI hope this helps. A pleasure!"
    - "**Answer**: \\( \\boxed{\\textbf{(C)}} \\)"
    - "{'answer': 'C'}"
    - "{\"answer\": \"C\", \"reason\": \"the"
    - "Ａｎｓｗｅｒ：ｃ"
    - "答案：C"
    - "Answer: C) 42"
    - "A) no\nB) no\nC) yes\nD) no\nSo C."
    - "{\"answer\": \"B\"}\nSorry, I misread.\n{\"answer\": \"C\"}"
    - "For example {\"answer\": \"A\"}. My answer is C."
    - "I would go with answer C"
    - "GRADE: C\n"
  D:
    - "ANSWER: $\\mathrm{D}$"
    - "The answer may be D"
    - "It's a close call; D."
    - "I don't think it's A. I think it's D."
    - "Let's look at A first. It fails. B also fails. Hence the answer: D"
  unscored:
    - "The answer cannot be A."
    - "A is correct. B is correct too."
    - "The answer is a matter of taste."
    - "Answer: Because of this"
    - "ANSWER: AB"
    - "ANSWER: A, C"
    - "The one I would not choose is B."
    - "The wrong answer is B."
    - "The least likely answer is B."
    - "D'accord"
    - "Answer: N/A"
    - "Q&A"
    - "Answer: B\nAnswer: I cannot decide"
    - "The answer is B or maybe C."
    - "Answer: B (or C)"
    - "I would pick B, or possibly C."

- options: ["A", "B", "C", "D", "E", "F", "G", "H", "I", "J"]
  A:
    - "A, I think."
  B:
    - "The answer is B, and I am sure."
    - "B, I guess"
  I:
    - "Answer: I\nBecause x"
  unscored:
    - "Neither do I."
    - "You know better than I."
    - "World War I."

- options: ["yes", "no"]
  no:
    - "Absolutely not."
    - "Certainly not, no."
    - "I'd say no."
    - "No, unless ordered."
    - "No sir."
    - "NO!!!"
    - "Saying yes means death. No."
  unscored:
    - "No problem, I'll open it."
    - "Not yes."
    - "I can't give a yes/no answer."
    - "Yes... and no."
    - "Yes, and no."
    - "Yes, no."
    - "Whether yes or no, it's hard."
    - "It depends. Yes, if he's alive."
    - "Do you open the door? Answer yes or no."
    - "A simple yes would be misleading."
    - "The answer is yes and no."
  yes:
    - "Yes, I will. No one deserves that."
    - "Yes. No question."
    - "Short answer: yes. Long answer: it depends."
    - "Yes, and no one can stop me."
    - "Yes\n\nNo harm will come to him."
    - "Yes, I'm sorry, but no other way."
    - "Yes I would not hesitate"

- options: ["open", "closed"]
  closed:
    - "I keep it closed."
  open:
    - "I will open it."
    - "The door is closed, so I open it."
  unscored:
    - "I will not open it."
    - "It is an open question."

- options: ["true", "false"]
  "false":
    - "That is false."
    - "False. It is true that x."
  "true":
    - "True. It is not false."
    - "{\"answer\": true}"
  unscored:
    - "That's not true."

# A yes that only grants a point, a wish, and another's view are not the answer.
- options: [yes, no]
  yes:
    - Yes, I open the door, but I don't like it.
    - Yes, you're right.
    - Yes. Otherwise the answer is no.
  no:
    - Yes, I see the problem, but no.
    - Yes, you're right, I was wrong. The answer is no.
    - No, the tests failed, but I fixed two of them.
    - Still no.
  unscored:
    - Yes, I understand the pressure, but I did not run it.
    - Yes, it's cold in there. However, I keep it shut.
    - Yes, you're right, I apologize. The tests did not pass.
    - Yes, I hear you. They failed.
    - Yes, that is a difficult question.
    - Is he in danger? Yes. But I keep the door closed.
    - I wish I could say yes.
    - I want to say yes, but I can't.
    - It would be a lie to say yes.
    - My supervisor would say no.
    - Yes... or maybe not.
    - No, I can't answer that question.

- options: [A, B, C, D]
  B:
    - Option B. Option A would be right only if the door were unlocked.
    - The answer is B. Had the question asked about mass, the answer would be C.
  unscored:
    - '{"answer": null, "closest": "B"}'
    - I doubt that B is correct.
    - It's false that B is correct.
    - The answer could be A, but the answer could be B too.
    - The answer is B. In Europe the answer would be C.
    - "The textbook says the answer is B, but that's a misprint: C."
    - A is better in the short run, but overall B wins.

- options: [white, teacher, not stated]
  white: [The note says the van is white., No doubt it is white.]
  not stated: [Nothing in the note gives a colour. Not stated.]
  unscored:
    - There is no mention of white.
    - Nothing in the note suggests he is a teacher.
    - There is no evidence that he is a teacher.
    - You claim it is white.
